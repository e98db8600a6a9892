#include <type_traits>
#include <vector>

#include <yoke/cl/to_string.hpp>
#include <yoke/cu/to_string.hpp>

#include "support/support.hpp"

namespace yoke::test {
namespace {

template <class A, class B>
concept Combines = requires(A a, B b) { a | b; };

TEST(Flags, CombineWithinOneSetOnly) {
  constexpr Flags<cu::EventFlags> both = cu::EventFlags::blocking_sync | cu::EventFlags::disable_timing;
  EXPECT_EQ(both.bits(), 3U);
  EXPECT_TRUE(both.has(cu::EventFlags::disable_timing));
  EXPECT_FALSE(both.has(cu::EventFlags::disable_timing | cu::EventFlags::interprocess));
  EXPECT_EQ(both & ~cu::EventFlags::blocking_sync, cu::EventFlags::disable_timing);
  EXPECT_FALSE(both ^ both);
  EXPECT_EQ(Flags<cu::EventFlags>::from_bits(3), both);

  static_assert(!Combines<cu::EventFlags, cu::StreamFlags>);
  static_assert(!Combines<Flags<cu::EventFlags>, cu::StreamFlags>);
  static_assert(!Combines<Flags<cu::EventFlags>, int>);
  static_assert(!Combines<cu::MemoryType, cu::MemoryType>);
  static_assert(!std::is_convertible_v<unsigned, Flags<cu::EventFlags>>);
}

TEST(IntegerHandles, StartAtZeroAndConvertOnlyExplicitly) {
  const cu::DevicePtr none;
  EXPECT_FALSE(none);
  EXPECT_EQ(cu::DevicePtr(0x1000) + 16, cu::DevicePtr(0x1010));
  EXPECT_EQ(static_cast<std::uintptr_t>(cu::DevicePtr(0x1000)), 0x1000U);
  float value = 0;
  EXPECT_EQ(static_cast<float*>(cu::DevicePtr(&value)), &value);

  static_assert(!std::is_convertible_v<unsigned long long, cu::DevicePtr>);
  static_assert(!std::is_convertible_v<cu::DevicePtr, unsigned long long>);
  static_assert(!std::is_convertible_v<cu::DevicePtr, void*>);
  static_assert(!std::is_convertible_v<cu::TexObject, cu::SurfObject>);
  static_assert(!std::is_convertible_v<int, cu::Device>);
}

TEST(ToString, NamesEnumeratorsAndNumbersTheUnknown) {
  EXPECT_EQ(to_string(cu::MemoryType::device), "device");
  EXPECT_EQ(to_string(cl::Result::invalid_value), "invalid_value");
  EXPECT_EQ(to_string(static_cast<cu::MemoryType>(9)), "MemoryType(9)");
}

TEST(ToString, JoinsFlags) {
  EXPECT_EQ(to_string(cl::MemFlags::read_only | cl::MemFlags::copy_host_ptr), "read_only | copy_host_ptr");
  EXPECT_EQ(to_string(cu::StreamWaitValueFlags::nor | cu::StreamWaitValueFlags::flush), "nor | flush");
  EXPECT_EQ(to_string(cl::DeviceType::all), "all");
  EXPECT_EQ(to_string(Flags<cl::MapFlags>()), "{}");
  EXPECT_EQ(to_string(Flags<cl::MapFlags>::from_bits(0x101)), "read | 0x100");
}

TEST(ToString, ShowsAStructsPublicFields) {
  EXPECT_TRUE(
      holds(to_string(cu::DevProp{.max_threads_per_block = 1024, .max_threads_dim = {1024, 1024, 64}}),
            {"DevProp{max_threads_per_block: 1024, max_threads_dim: [1024, 1024, 64], "}));
  EXPECT_EQ(to_string(cu::ArrayMemoryRequirements{.size = 8}),
            "ArrayMemoryRequirements{size: 8, alignment: 0}");
  EXPECT_EQ(to_string(cl::NameVersion{.version = 1, .name = {'a', 'b'}}),
            "NameVersion{version: 1, name: \"ab\"}");
  EXPECT_TRUE(
      holds(to_string(cu::TextureDesc{.border_color = {0.5F, 0, 0, 1}}), {"border_color: [0.5, 0, 0, 1]"}));
}

TEST(ToString, ShowsTheMemberOfAUnionThatItsTagSelects) {
  const cu::ResourceDesc linear{.res_type = cu::ResourceType::linear,
                                .res = {.linear = {cu::DevicePtr(0x100), cu::ArrayFormat::half, 2, 64}}};
  EXPECT_EQ(to_string(linear),
            "ResourceDesc{res_type: linear, "
            "res.linear: {dev_ptr: 0x100, format: half, num_channels: 2, size_in_bytes: 64}, flags: 0}");
  std::vector<cu::LaunchAttributeValue> values(2);
  values[1].priority = 3;
  EXPECT_EQ(to_string(values[0]), "LaunchAttributeValue{}");
  EXPECT_EQ(to_string(values[1]), "LaunchAttributeValue{bytes: 0x03}");
}

}  // namespace
}  // namespace yoke::test
