#include "cu/cuda_test.hpp"

namespace yoke::test {
namespace {

class Copies : public Cuda {
 protected:
  static constexpr std::size_t bytes = 16 * sizeof(int);

  static Owned<cu::Array> make_array(std::size_t width, std::size_t height = 0, std::size_t depth = 0) {
    return cu::array_3d_create({width, height, depth, cu::ArrayFormat::signed_int32, 1});
  }

  const Ints values = sequence(16, 100);
};

TEST_F(Copies, MoveBytesBetweenHostAndDevice) {
  const auto first = upload(values);
  const auto second = cu::mem_alloc(bytes);
  const auto third = cu::mem_alloc(bytes);
  cu::memcpy_dtod(second, first, bytes);
  cu::memcpy(third, second, bytes);
  EXPECT_EQ(download(third, 16), values);
}

TEST_F(Copies, TakeOneValueOrNestedArrays) {
  const auto memory = cu::mem_alloc(bytes);
  const int nested[2][2] = {{1, 2}, {3, 4}};
  cu::memcpy_htod(memory, nested);
  int value = 0;
  cu::memcpy_dtoh(value, memory.get() + 2 * sizeof(int));
  EXPECT_EQ(value, 3);
}

TEST_F(Copies, AreRefusedPastTheEndOfAnAllocation) {
  const auto memory = cu::mem_alloc(bytes - 4);
  EXPECT_EQ(refusal([&] { cu::memcpy_htod(memory, values); }), cu::Result::invalid_value);
}

TEST_F(Copies, WaitTheirTurnInAStream) {
  const auto pinned = cu::mem_alloc_host(2 * bytes);
  int* host = static_cast<int*>(pinned.get());
  std::fill_n(host, 32, 0);
  const auto first = cu::mem_alloc(bytes);
  const auto second = cu::mem_alloc(2 * bytes);
  Gate gate(stream);
  cu::memcpy_htod_async(first, borrowed(host, bytes), stream);
  cu::memcpy_dtod_async(second, first, bytes, stream);
  cu::memcpy_async(second.get() + bytes, second, bytes, stream);
  cu::memcpy_dtoh_async(borrowed(host + 16, bytes), second.get() + bytes, stream);
  std::copy(values.begin(), values.end(), host);
  gate.open();
  cu::stream_synchronize(stream);
  EXPECT_EQ(Ints(host + 16, host + 32), values);
}

TEST_F(Copies, CrossContexts) {
  const auto other = cu::BoundContext::create(device);
  const auto there = other.mem_alloc(bytes);
  const auto source = upload(values);
  const auto back = cu::mem_alloc(bytes);
  cu::memcpy_peer(there, other.handle(), source, context, bytes);
  cu::ctx_synchronize();
  cu::memcpy_peer_async(back, context, there, other.handle(), bytes, stream);
  EXPECT_EQ(download(back, 16), values);
}

TEST_F(Copies, PassThroughArrays) {
  const auto first = make_array(32);
  const auto second = make_array(32);
  const auto memory = cu::mem_alloc(bytes);
  Ints result(16);
  cu::memcpy_htoa(first, 4, values);
  cu::memcpy_atoa(second, 8, first, 4, bytes);
  cu::memcpy_atod(memory, second, 8, bytes);
  cu::memcpy_dtoa(first, 64, memory, bytes);
  cu::memcpy_atoh(result, first, 64);
  EXPECT_EQ(result, values);

  Ints later(15);
  cu::memcpy_htoa_async(second, 0, borrowed(values), stream);
  cu::memcpy_atoh_async(borrowed(later), second, 4, stream);
  cu::stream_synchronize(stream);
  EXPECT_EQ(later, sequence(15, 101));
}

TEST_F(Copies, CutARectangleOut) {
  const auto array = make_array(4, 4);
  const auto memory = upload(Ints(6, 0));
  Ints result(4);
  const auto rectangle = [](std::size_t side) {
    return cu::Memcpy2D{.width_in_bytes = 4 * side, .height = side};
  };
  cu::memcpy_2d(rectangle(4).set_src_host(values.data()).set_src_pitch(16).set_dst_array(array));
  cu::memcpy_2d_unaligned(rectangle(2)
                              .set_src_array(array)
                              .set_src_x_in_bytes(4)
                              .set_src_y(2)
                              .set_dst_device(memory)
                              .set_dst_pitch(12));
  EXPECT_EQ(download(memory, 6), (Ints{109, 110, 0, 113, 114, 0}));
  cu::memcpy_2d_async(
      rectangle(2).set_src_device(memory).set_src_pitch(12).set_dst_host(result.data()).set_dst_pitch(8),
      stream);
  cu::stream_synchronize(stream);
  EXPECT_EQ(result, (Ints{109, 110, 113, 114}));
}

TEST_F(Copies, CutABoxOut) {
  const auto array = make_array(4, 2, 2);
  Ints result(4);
  cu::memcpy_3d(cu::Memcpy3D{.width_in_bytes = 16, .height = 2, .depth = 2}
                    .set_src_host(values.data())
                    .set_src_pitch(16)
                    .set_src_height(2)
                    .set_dst_array(array));
  cu::ctx_synchronize();
  cu::memcpy_3d_async(cu::Memcpy3D{.src_x_in_bytes = 8,
                                   .src_y = 1,
                                   .dst_pitch = 8,
                                   .dst_height = 1,
                                   .width_in_bytes = 8,
                                   .height = 1,
                                   .depth = 2}
                          .set_src_array(array)
                          .set_dst_host(result.data()),
                      stream);
  cu::stream_synchronize(stream);
  EXPECT_EQ(result, (Ints{106, 107, 114, 115}));
}

TEST_F(Copies, CarryABoxAcrossContexts) {
  const auto other = cu::BoundContext::create(device);
  const auto there = other.mem_alloc(bytes);
  const auto source = upload(values);
  const auto back = upload(Ints(16, 0));
  cu::Memcpy3DPeer copy{.src_pitch = 16,
                        .src_height = 2,
                        .dst_pitch = 16,
                        .dst_height = 2,
                        .width_in_bytes = 16,
                        .height = 2,
                        .depth = 2};
  cu::memcpy_3d_peer(
      copy.set_src_device(source).set_src_context(context).set_dst_device(there).set_dst_context(
          other.handle()));
  cu::ctx_synchronize();
  copy.set_src_device(there).set_src_context(other.handle()).set_dst_device(back).set_dst_context(context);
  cu::memcpy_3d_peer_async(copy.set_src_z(1).set_depth(1).set_width_in_bytes(4), stream);
  EXPECT_EQ(download(back, 9), (Ints{108, 0, 0, 0, 112, 0, 0, 0, 0}));
}

TEST_F(Copies, GoInBatches) {
  if (fake != nullptr) GTEST_SKIP() << "the fake driver has no batched copies";
  const auto source = upload(values);
  const auto target = upload(Ints(8, 0));
  constexpr auto in_order = cu::MemcpySrcAccessOrder::stream;
  cu::memcpy_batch_async_v2({target, target.get() + 8}, {source.get() + 20, source}, {4, 8},
                            cu::MemcpyAttributes{in_order}, {0}, stream);
  const auto operand = [](cu::DevicePtr pointer) {
    return cu::Memcpy3DOperand{cu::Memcpy3DOperandType::pointer, {.ptr = {pointer}}};
  };
  cu::memcpy_3d_batch_async_v2(
      cu::Memcpy3DBatchOp{operand(source.get() + 32), operand(target.get() + 16), {8, 2, 1}, in_order}, {},
      stream);
  EXPECT_EQ(download(target, 8), (Ints{105, 0, 100, 101, 108, 109, 110, 111}));
}

using Fills = Cuda;

TEST_F(Fills, WriteElementsOfEachSize) {
  const auto memory = upload(Ints(8, 0));
  const cu::DevicePtr start = memory;
  cu::memset_d8(start, 0x11, 3);
  cu::memset_d16(start + 4, 0x2233, 3);
  cu::memset_d32(start + 12, 0x44556677, 1);
  cu::memset_d8_async(start + 16, 0x12, 3, stream);
  cu::memset_d16_async(start + 20, 0x3456, 3, stream);
  cu::memset_d32_async(start + 28, 0x789abcde, 1, stream);
  EXPECT_EQ(download(memory, 8),
            (Ints{0x111111, 0x22332233, 0x2233, 0x44556677, 0x121212, 0x34563456, 0x3456, 0x789abcde}));
}

TEST_F(Fills, LeaveTheRestOfEachRow) {
  const auto memory = upload(Ints(24, 0));
  const cu::DevicePtr start = memory;
  cu::memset_d2d8(start, 32, 0x11, 2, 2);
  cu::memset_d2d16(start + 4, 32, 0x2233, 1, 2);
  cu::memset_d2d32(start + 8, 32, 0x44556677, 1, 2);
  cu::memset_d2d8_async(start + 12, 32, 0x12, 1, 2, stream);
  cu::memset_d2d16_async(start + 16, 32, 0x3456, 2, 2, stream);
  cu::memset_d2d32_async(start + 20, 32, 7, 2, 2, stream);
  const Ints row{0x1111, 0x2233, 0x44556677, 0x12, 0x34563456, 7, 7, 0};
  EXPECT_EQ(download(start, 8), row);
  EXPECT_EQ(download(start + 32, 8), row);
  EXPECT_EQ(download(start + 64, 8), Ints(8, 0));
}

TEST_F(Fills, AreRefusedAtAMisalignedAddress) {
  const auto memory = cu::mem_alloc(16);
  EXPECT_EQ(refusal([&] { cu::memset_d32(memory.get() + 2, 0, 1); }), cu::Result::invalid_value);
}

}  // namespace
}  // namespace yoke::test
