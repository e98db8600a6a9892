#include <algorithm>
#include <atomic>
#include <memory>

#include "fixture.hpp"

namespace yoke::test {
namespace {

using Platforms = OpenCL;

TEST_F(Platforms, VersionsAndExtensionsAgreeWithTheDriversOwnStrings) {
  const cl::Version version = cl::version(platform);
  const std::string spelled =
      std::to_string(version.major_version) + "." + std::to_string(version.minor_version);
  EXPECT_TRUE(
      cl::get_platform_info<cl::PlatformInfo::version>(platform).starts_with("OpenCL " + spelled + " "));
  EXPECT_EQ(cl::get_platform_info<cl::PlatformInfo::profile>(platform), "FULL_PROFILE");
  EXPECT_LE(cl::version(device), version);

  std::vector<std::string> listed;
  for (const auto& extension : cl::get_device_info<cl::DeviceInfo::extensions_with_version>(device)) {
    listed.emplace_back(extension.name.data());
  }
  const std::vector<std::string> parsed = cl::extensions(device);
  EXPECT_TRUE(std::is_permutation(listed.begin(), listed.end(), parsed.begin(), parsed.end()));
  EXPECT_TRUE(cl::has_extension(platform, "cl_khr_icd"));
  EXPECT_TRUE(cl::has_extension(device, "cl_khr_fp64"));
  EXPECT_FALSE(cl::has_extension(device, "cl_khr_fp6"));
}

TEST_F(Platforms, ATypeOfDeviceThatIsAbsentGivesAnEmptyList) {
  const auto present = on_nvidia() ? cl::DeviceType::gpu : cl::DeviceType::cpu;
  EXPECT_EQ(cl::get_device_ids(platform, present).at(0), device);
  EXPECT_EQ(cl::get_device_info<cl::DeviceInfo::type>(device) & present, present);
  EXPECT_TRUE(cl::get_device_ids(platform, cl::DeviceType::accelerator).empty());
}

TEST_F(Platforms, DeviceQueriesHaveTheirOwnTypes) {
  const cl::Platform owner = cl::get_device_info<cl::DeviceInfo::platform>(device);
  const bool available = cl::get_device_info<cl::DeviceInfo::available>(device);
  const std::vector<std::size_t> sizes = cl::get_device_info<cl::DeviceInfo::max_work_item_sizes>(device);
  const std::string name = cl::get_device_info<cl::DeviceInfo::name>(device);
  EXPECT_EQ(owner, platform);
  EXPECT_TRUE(available);
  EXPECT_EQ(sizes.size(), cl::get_device_info<cl::DeviceInfo::max_work_item_dimensions>(device));
  EXPECT_EQ(cl::get_device_info<cl::DeviceInfo::address_bits>(device), 64U);

  std::array<char, 1024> raw{};
  ASSERT_EQ(cl::raw::get_device_info(device, cl::DeviceInfo::name, raw.size(), raw.data(), nullptr),
            cl::Result::success);
  EXPECT_EQ(name, raw.data());
}

TEST_F(Platforms, AQueryChosenAtRunTimeChecksTheTypeThatIsAskedFor) {
  const InfoValue bits = cl::get_device_info(device, cl::DeviceInfo::address_bits);
  EXPECT_EQ(bits.as<std::uint32_t>(), 64U);
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"4", "8"}, [&] { bits.as<std::uint64_t>(); }));
  EXPECT_TRUE(refused(cl::Result::invalid_value, "clGetDeviceInfo",
                      [&] { cl::get_device_info(device, cl::DeviceInfo{1}); }));
}

TEST_F(Platforms, ADeviceSplitsIntoSubDevices) {
  const auto split = [&] {
    return cl::create_sub_devices(
        device, cl::DevicePartitionProperties().set<cl::DevicePartitionProperty::equally>(1));
  };
  if (on_nvidia()) {
    EXPECT_TRUE(refused(cl::Result::invalid_value, "clCreateSubDevices", [&] { split(); }));
    return;
  }
  const std::vector<Owned<cl::Device>> parts = split();
  EXPECT_EQ(parts.size(), cl::get_device_info<cl::DeviceInfo::max_compute_units>(device));
  EXPECT_EQ(cl::get_device_info<cl::DeviceInfo::parent_device>(parts.at(0)), device);
  EXPECT_EQ(cl::get_device_info<cl::DeviceInfo::max_compute_units>(parts.at(0)), 1U);
}

using Contexts = OpenCL;

TEST_F(Contexts, AContextKnowsItsDevicesAndProperties) {
  const auto properties = cl::ContextProperties().set<cl::ContextProperty::platform>(platform);
  const Owned<cl::Context> by_type = cl::create_context_from_type(properties, cl::DeviceType::all);
  EXPECT_EQ(cl::get_context_info<cl::ContextInfo::devices>(by_type),
            cl::get_device_ids(platform, cl::DeviceType::all));
  const auto words = cl::get_context_info<cl::ContextInfo::properties>(by_type);
  ASSERT_EQ(words.size(), 3U);
  EXPECT_EQ(static_cast<std::intptr_t>(words[1]), reinterpret_cast<std::intptr_t>(platform));

  EXPECT_EQ(cl::get_context_info<cl::ContextInfo::devices>(context), std::vector{device});
  EXPECT_TRUE(refused(cl::Result::device_not_found, "clCreateContextFromType",
                      [&] { (void)cl::create_context_from_type(properties, cl::DeviceType::accelerator); }));
}

TEST_F(Contexts, CallbacksLiveAsLongAsTheirContext) {
  const auto destroyed = std::make_shared<std::atomic<cl::Context>>();
  const auto captured = std::make_shared<int>();
  Owned<cl::Context> own = cl::create_context({}, device, [captured](std::string_view, Bytes) {});
  cl::set_context_destructor_callback(own, [destroyed](cl::Context which) { *destroyed = which; });
  const cl::Context handle = own;
  EXPECT_EQ(captured.use_count(), 2);
  EXPECT_EQ(destroyed->load(), nullptr);
  own.reset();
  EXPECT_TRUE(eventually([&] { return destroyed.use_count() == 1 && captured.use_count() == 1; }));
  EXPECT_EQ(destroyed->load(), handle);
}

TEST_F(Contexts, AFailedCreationDropsItsCallback) {
  const auto captured = std::make_shared<int>();
  EXPECT_TRUE(refused(cl::Result::invalid_value, "clCreateContext",
                      [&] { (void)cl::create_context({}, {}, [captured](std::string_view, Bytes) {}); }));
  EXPECT_EQ(captured.use_count(), 1);
}

TEST_F(Contexts, TheErrorCallbackGetsTheDriversMessage) {
  if (!on_nvidia()) GTEST_SKIP() << "PoCL never calls a context's error callback";
  const auto told = std::make_shared<std::atomic<bool>>();
  const Owned<cl::Context> own = cl::create_context({}, device, [told](std::string_view text, Bytes) {
    if (holds(text, {"ALLOCATION_FAILURE"})) *told = true;
  });
  const Owned<cl::CommandQueue> own_queue = cl::create_command_queue(own, device);
  const auto exhaust = [&] {
    const Owned<cl::Mem> huge =
        cl::create_buffer(own, read_write, 2 * cl::get_device_info<cl::DeviceInfo::global_mem_size>(device));
    cl::enqueue_write_buffer(own_queue, huge, 0, 1);
  };
  EXPECT_TRUE(throws(ErrorKind::out_of_memory, {}, exhaust));
  EXPECT_TRUE(eventually([&] { return told->load(); }));
}

using Queues = OpenCL;

TEST_F(Queues, AQueueKnowsWhatItWasMadeWith) {
  const Flags<cl::CommandQueueProperties> profiling = cl::CommandQueueProperties::profiling_enable;
  const Owned<cl::CommandQueue> listed = cl::create_command_queue_with_properties(
      context, device, cl::QueueProperties().set<cl::QueueProperty::properties>(profiling));
  for (const cl::CommandQueue made : {queue.get(), listed.get()}) {
    EXPECT_EQ(cl::get_command_queue_info<cl::CommandQueueInfo::context>(made), context);
    EXPECT_EQ(cl::get_command_queue_info<cl::CommandQueueInfo::device>(made), device);
    EXPECT_EQ(cl::get_command_queue_info<cl::CommandQueueInfo::properties>(made), profiling);
  }
  const Owned<cl::CommandQueue> plain = cl::create_command_queue_with_properties(context, device);
  EXPECT_FALSE(cl::get_command_queue_info<cl::CommandQueueInfo::properties>(plain));
}

TEST_F(Queues, APropertyIsSwitchedByDriversThatKeptTheCall) {
  const Flags<cl::CommandQueueProperties> profiling = cl::CommandQueueProperties::profiling_enable;
  const auto switch_off = [&] { return cl::set_command_queue_property(queue, profiling, false); };
  if (on_nvidia()) {
    EXPECT_EQ(switch_off(), profiling);
    EXPECT_FALSE(cl::get_command_queue_info<cl::CommandQueueInfo::properties>(queue));
  } else {
    EXPECT_TRUE(refused(cl::Result::invalid_operation, "clSetCommandQueueProperty", [&] { switch_off(); }));
  }
}

}  // namespace
}  // namespace yoke::test
