#include <array>
#include <vector>

#include <yoke/cu.hpp>
#include <yoke/interop.hpp>

#include "program/fixture.hpp"

namespace yoke::test {
namespace {

class CudaProgram : public ProgramTest {
 protected:
  void SetUp() override { YOKE_SKIP_IF(!on_cuda(), "this is OpenCL"); }
  [[nodiscard]] Kernel kernel(std::string_view name) const { return program("cuda.cu").kernel(name); }
};

TEST_F(CudaProgram, FindsOverloadsByTheirParameters) {
  EXPECT_TRUE(refused({"overloaded", "set(int*)", "set(float*)"}, [&] { (void)kernel("set"); }));
  for (const std::string& name : program("cuda.cu").kernel_names())
    EXPECT_NO_THROW((void)kernel(name)) << name;
  EXPECT_EQ(kernel("physics::plain"), kernel("plain"));
  const Buffer<float> out = queue.zeros<float>(1);
  queue.launch(exactly(1), kernel("set(float *)"), out);
  YOKE_NEEDS_RESULTS();
  EXPECT_EQ(queue.download(out)[0], 2);
}

TEST_F(CudaProgram, GivesItsNativeHandles) {
  EXPECT_EQ(cuda_function(kernel("fetch")),
            cu::BoundContext::primary(cuda_device(device))
                .module_get_function(cuda_module(program("cuda.cu")), "fetch"));
  EXPECT_TRUE(refused({"opencl_kernel", device.id()}, [&] { (void)opencl_kernel(kernel("fetch")); }));
}

TEST_F(CudaProgram, CompilesInstancesOnDemandWithGlobalsOfTheirOwn) {
  const Program compiled =
      compile_file(device, program_data("cuda.cu"), {.instantiate = {"scale<unsigned, 2>"}});
  EXPECT_EQ(compiled.kernel("scale<unsigned,2>"), compiled.kernel("scale<unsigned int, 1 + 1>"));
  const Kernel on_demand = compiled.kernel("scale<float, 4>");
  EXPECT_EQ(on_demand, compiled.kernel("scale<float,4>"));
  EXPECT_EQ(to_string(on_demand.signature()), "scale<float, 4>(float*)");
  EXPECT_TRUE(refused({"scale<...>"}, [&] { (void)compiled.kernel("scal<float, 4>"); }));
  EXPECT_TRUE(throws(ErrorKind::compile, {"Absent"}, [&] { (void)compiled.kernel("scale<Absent, 4>"); }));

  const Buffer<unsigned> integers = queue.upload({1U, 2U, 3U});
  const Buffer<float> floats = queue.upload({1.5F, 2.5F});
  queue.launch(grid({1}, {3}), compiled.kernel("scale<unsigned, 2>"), integers);
  queue.launch(grid({1}, {2}), on_demand, floats);
  YOKE_NEEDS_RESULTS();
  EXPECT_EQ(queue.download(integers), (std::vector{2U, 4U, 6U}));
  EXPECT_EQ(queue.download(floats), (std::vector{6.0F, 10.0F}));
  EXPECT_EQ(queue.download(compiled.global<int>("counters::calls")), std::vector{3});
}

TEST_F(CudaProgram, GivesGlobalsAsViewsThatOutliveIt) {
  Program compiled = compile_file(device, program_data("cuda.cu"));
  EXPECT_TRUE(
      refused({"'weight'", "weights", "counters::calls"}, [&] { (void)compiled.global<float>("weight"); }));
  EXPECT_TRUE(refused({"4 bytes", "8"}, [&] { (void)compiled.global<double>("counters::calls"); }));
  const View<float> weights = compiled.global<float>("weights");
  ASSERT_EQ(weights.size(), 4U);
  queue.fill(weights.slice(2, 1), 7.0F);
  const Buffer<float> out = queue.zeros<float>(4);
  queue.launch(grid({1}, {4}), compiled.kernel("weigh"), out);
  compiled = {};
  EXPECT_EQ(queue.download(weights)[2], 7);
  YOKE_NEEDS_RESULTS();
  EXPECT_EQ(queue.download(out), (std::vector<float>{10, 20, 70, 40}));
}

TEST_F(CudaProgram, OptsInToLargeSharedMemory) {
  const Kernel last = kernel("last_of_shared");
  const Buffer<int> out = queue.zeros<int>(2);
  const std::size_t most = device.properties().max_shared_bytes - last.properties().shared_bytes;
  EXPECT_TRUE(refused({std::to_string(most + 1), std::to_string(device.properties().max_shared_bytes)},
                      [&] { queue.launch(grid({1}, {64}).shared_bytes(most + 1), last, out, 1); }));
  for (const std::size_t bytes : {std::size_t{4096}, std::size_t{48 << 10}, most, std::size_t{50 << 10}}) {
    const auto count = static_cast<int>(bytes / sizeof(int));
    queue.launch(grid({1}, {64}).shared_bytes(bytes), last, out, count);
    EXPECT_EQ(queue.download(out)[0], on_fake() ? 0 : count - 1);
  }
}

TEST_F(CudaProgram, KeepsToAKernelsLaunchBounds) {
  YOKE_SKIP_IF(on_fake(), "the fake driver does not read a kernel's resources");
  const Kernel last = kernel("last_of_shared");
  EXPECT_EQ(last.properties().max_block_threads, 128U);
  EXPECT_EQ(last.properties().shared_bytes, 1024U);
  EXPECT_GT(last.properties().registers, 0U);
  const Buffer<int> out = queue.zeros<int>(2);
  EXPECT_TRUE(
      refused({"256", "this kernel allows 128"}, [&] { queue.launch(grid({1}, {256}), last, out, 1); }));
  queue.launch(cover(1).shared_bytes(8), last, out, 2);
  EXPECT_EQ(queue.download(out)[0], 1);
}

TEST_F(CudaProgram, LaunchesClusters) {
  YOKE_SKIP_IF(!device.properties().supports_cluster_launch, "the device has no clusters");
  const Buffer<unsigned> out = queue.zeros<unsigned>(2);
  const auto run = [&](const Shape& shape, const char* name) {
    queue.launch(shape, kernel(name), out);
    const std::vector<unsigned> seen = queue.download(out);
    return on_fake() ? std::vector{fake_cuda()->last_launch().cluster[0], fake_cuda()->last_launch().grid[0]}
                     : seen;
  };
  EXPECT_EQ(run(cover(5 * 32).block(32).cluster(4), "any_cluster"), (std::vector{4U, 8U}));
  EXPECT_TRUE(
      refused({"4", "does not divide", "6"}, [&] { run(grid({6}, {32}).cluster(4), "any_cluster"); }));
  YOKE_NEEDS_RESULTS();
  EXPECT_EQ(run(grid({16}, {32}).cluster(16), "any_cluster"), (std::vector{16U, 16U}));
  EXPECT_TRUE(refused({"64 blocks is too large"}, [&] { run(grid({64}, {32}).cluster(64), "any_cluster"); }));
  EXPECT_EQ(run(cover(1), "fixed_cluster"), (std::vector{2U, 2U}));
  EXPECT_TRUE(refused({"requires"}, [&] { run(grid({4}, {32}).cluster(4), "fixed_cluster"); }));
}

TEST_F(CudaProgram, FindsTheToolkitsHeadersAndLaunchesCooperatively) {
  const Program compiled = program("libraries.cu");
  EXPECT_EQ(to_string(compiled.kernel("halves").signature()),
            "halves(const half*, __nv_bfloat16, half2, float*)");
  const Buffer<float> out = queue.zeros<float>(1);
  queue.launch(exactly(1), compiled.kernel("halves"), queue.upload({Half(1.5F)}), BFloat16(256.0F),
               Vector<Half, 2>{Half(9.0F), Half(0.25F)}, out);
  const Buffer<int> sums = queue.zeros<int>(8);
  const Kernel sum = compiled.kernel("sum_of_blocks");
  queue.launch(grid({8}, {64}).cooperative(), sum, sums);
  EXPECT_TRUE(refused({"cooperative", "1000000"},
                      [&] { queue.launch(grid({1'000'000}, {64}).cooperative(), sum, sums); }));
  YOKE_NEEDS_RESULTS();
  EXPECT_EQ(queue.download(out)[0], 257.75F);
  EXPECT_EQ(queue.download(sums)[0], 512 * 511 / 2);
}

TEST_F(CudaProgram, TakesATextureObject) {
  YOKE_SKIP_IF(on_fake(), "the fake driver has no textures");
  const Buffer<float> texels = queue.upload(counting<float>(4, 5));
  cu::ResourceDesc resource{.res_type = cu::ResourceType::linear};
  resource.res.linear = {cu::DevicePtr(cuda_pointer(texels)), cu::ArrayFormat::float_, 1,
                         texels.size_bytes()};
  Owned<cu::TexObject> texture;
  queue.native([&] { texture = cu::tex_object_create(resource, {}); });
  const Buffer<float> out = queue.zeros<float>(4);
  queue.launch(grid({1}, {4}), kernel("fetch"), texture, out);
  EXPECT_EQ(queue.download(out), counting<float>(4, 5));
}

TEST_F(CudaProgram, LoadsCubinsPtxAndFatbins) {
  const auto compiled_for = [&](const char* architecture) {
    const std::vector<std::byte> bytes =
        compile_file(device, program_data("binary.cu"), {.flags = {architecture}}).binary();
    return std::string(detail::BinaryBytes(bytes).bytes);
  };
  const std::string own = "-arch=" + device.properties().architecture;
  std::vector<std::string> binaries{compiled_for(own.c_str()), compiled_for("-arch=compute_75")};
  if (cu::driver_get_version() >= 13000) {
    binaries.push_back(read_file(built_file("plain.fatbin")));
    if (!on_fake()) binaries.push_back(read_file(built_file("compressed.fatbin")));
  }
  for (const std::string& binary : binaries) {
    SCOPED_TRACE(&binary - binaries.data());
    const Program loaded = load_binary(device, binary);
    const Kernel untyped = loaded.kernel("untyped");
    const Buffer<int> out = queue.zeros<int>(2);
    EXPECT_EQ(to_string(untyped.signature()), "untyped(<8 bytes>, <4 bytes>)");
    EXPECT_FALSE(untyped.signature().fully_checked());
    EXPECT_TRUE(
        refused({"argument 2 is double", "4 bytes"}, [&] { queue.launch(exactly(1), untyped, out, 1.0); }));
    EXPECT_TRUE(refused({"argument 2 is a buffer"}, [&] { queue.launch(exactly(1), untyped, out, out); }));
    EXPECT_TRUE(refused({"argument 2 is float"},
                        [&] { queue.launch(exactly(1), loaded.kernel("typed"), out, 1.0F); }));
    queue.launch(exactly(1), untyped, out, 5);
    queue.launch(exactly(1), loaded.kernel("typed"), out, 6);
    EXPECT_EQ(queue.download(out), on_fake() ? std::vector<int>(2) : (std::vector{5, 6}));
    EXPECT_TRUE(throws(ErrorKind::compile, {"truncated"},
                       [&] { (void)load_binary(device, binary.substr(0, binary.size() - 20)); }));
  }
}

TEST_F(CudaProgram, NamesTheGpuThatABinaryDoesNotSuit) {
  YOKE_SKIP_IF(device.properties().architecture == "sm_75", "the binary suits this GPU");
  EXPECT_TRUE(throws(ErrorKind::compile, {device.properties().architecture, "does not load"},
                     [&] { (void)compile(device, "__global__ void k() {}", {.flags = {"-arch=sm_75"}}); }));
}

}  // namespace
}  // namespace yoke::test
