#include <array>
#include <cstring>
#include <string>

#include <yoke/cl/raw.hpp>

#include "loader/new_process.hpp"

namespace yoke::test {
namespace {

// A loader with two installable drivers, whose objects start with a pointer to their driver's table.
struct ScriptedPlatform {
  void* const* table;
  const char* name;
  const char* version;
};

std::array<void*, 200> old_table;
std::array<void*, 200> new_table;
std::array<ScriptedPlatform, 2> scripted_platforms = {
    {{old_table.data(), "Old", "OpenCL 1.2 x"}, {new_table.data(), "New", "OpenCL 3.0 x"}}};
void* const* old_object = old_table.data();
void* const* new_object = new_table.data();
int driver_calls = 0;

int count_driver_call() {
  ++driver_calls;
  return 0;
}

int list_scripted_platforms(std::uint32_t size, void** platforms, std::uint32_t* count) {
  for (std::uint32_t i = 0; i < size; ++i) platforms[i] = &scripted_platforms.at(i);
  if (count != nullptr) *count = 2;
  return 0;
}

int describe_scripted_platform(ScriptedPlatform* platform, cl::PlatformInfo query, std::size_t /*size*/,
                               char* text, std::size_t* size) {
  const char* answer = query == cl::PlatformInfo::name      ? platform->name
                       : query == cl::PlatformInfo::version ? platform->version
                                                            : "cl_khr_icd";
  if (size != nullptr) *size = std::strlen(answer) + 1;
  if (text != nullptr) std::memcpy(text, answer, std::strlen(answer) + 1);
  return 0;
}

void* find_scripted_extension(ScriptedPlatform* platform, const char* name) {
  const bool has_it = platform == scripted_platforms.data() && std::string(name) == "clTerminateContextKHR";
  return has_it ? reinterpret_cast<void*>(count_driver_call) : nullptr;
}

void use_scripted_loader() {
  constexpr std::size_t flush_slot = 46;
  old_table.fill(&driver_calls);
  new_table.fill(&driver_calls);
  new_table[flush_slot] = nullptr;
  cl::set_resolver([](const char* symbol, void*) {
    const std::string name = symbol;
    if (name == "clGetPlatformIDs") return reinterpret_cast<void*>(list_scripted_platforms);
    if (name == "clGetPlatformInfo") return reinterpret_cast<void*>(describe_scripted_platform);
    if (name == "clGetExtensionFunctionAddressForPlatform")
      return reinterpret_cast<void*>(find_scripted_extension);
    return name.ends_with("KHR") ? nullptr : reinterpret_cast<void*>(count_driver_call);
  });
}

template <class Handle>
Handle object_of(void* const*& object) {
  return reinterpret_cast<Handle>(&object);
}

TEST(OpenclRouting, ACallAboveThePlatformsVersionIsRefusedOnThatPlatformAlone) {
  in_new_process([] {
    use_scripted_loader();
    cl::Result status{};
    cl::raw::clone_kernel(object_of<cl::Kernel>(new_object), &status);
    EXPECT_EQ(status, cl::Result::success);
    EXPECT_EQ(cl::raw::clone_kernel(object_of<cl::Kernel>(old_object), &status), nullptr);
    EXPECT_EQ(status, cl::Result::invalid_operation);
    EXPECT_TRUE(throws(ErrorKind::unavailable, {"clCloneKernel", "\"Old\"", "OpenCL 1.2", "needs 2.1"},
                       [&] { cl::detail::check(cl::Api::clone_kernel, status); }));
    EXPECT_EQ(driver_calls, 1);
  });
}

TEST(OpenclRouting, ANullSlotIsNeverCalled) {
  in_new_process([] {
    use_scripted_loader();
    EXPECT_EQ(cl::raw::flush(object_of<cl::CommandQueue>(old_object)), cl::Result::success);
    EXPECT_TRUE(throws(ErrorKind::unavailable, {"clFlush", "\"New\"", "does not implement"}, [] {
      cl::detail::check(cl::Api::flush, cl::raw::flush(object_of<cl::CommandQueue>(new_object)));
    }));
    EXPECT_EQ(driver_calls, 1);
  });
}

TEST(OpenclRouting, AnExtensionFunctionComesFromTheObjectsOwnPlatform) {
  in_new_process([] {
    use_scripted_loader();
    EXPECT_TRUE(cl::has<cl::Api::terminate_context_khr>());
    EXPECT_FALSE(cl::has<cl::Api::retain_semaphore_khr>());
    EXPECT_EQ(cl::raw::terminate_context_khr(object_of<cl::Context>(old_object)), cl::Result::success);
    EXPECT_TRUE(throws(ErrorKind::unavailable, {"\"New\"", "cl_khr_terminate_context"}, [] {
      cl::detail::check(cl::Api::terminate_context_khr,
                        cl::raw::terminate_context_khr(object_of<cl::Context>(new_object)));
    }));
    EXPECT_EQ(driver_calls, 1);
  });
}

TEST(OpenclRouting, ATraceShowsArraysAsFarAsTheirCountsSay) {
  in_new_process([] {
    const ScopedVariable trace("YOKE_TRACE", "stderr");
    use_scripted_loader();
    const std::array<std::size_t, 2> size = {640, 480};
    ::testing::internal::CaptureStderr();
    cl::raw::enqueue_nd_range_kernel(object_of<cl::CommandQueue>(new_object), nullptr, 2, nullptr,
                                     size.data(), nullptr, 0, nullptr, nullptr);
    EXPECT_TRUE(
        holds(::testing::internal::GetCapturedStderr(),
              {"clEnqueueNDRangeKernel", "global_work_size=[640, 480], local_work_size=null", "CL_SUCCESS"}));
  });
}

TEST(OpenclRouting, ARealDriverServesWhatItHasAndRefusesTheRest) {
  in_new_process([] {
    cl::Platform platform = nullptr;
    cl::Device device = nullptr;
    cl::Result status{};
    ASSERT_EQ(cl::raw::get_platform_ids(1, &platform, nullptr), cl::Result::success);
    ASSERT_EQ(cl::raw::get_device_ids(platform, cl::DeviceType::all, 1, &device, nullptr),
              cl::Result::success);
    cl::Context context = cl::raw::create_context(nullptr, 1, &device, nullptr, nullptr, &status);
    cl::CommandQueue queue = cl::raw::create_command_queue(context, device, {}, &status);
    ASSERT_EQ(status, cl::Result::success);
    // PoCL leaves this slot null, and others dropped the call.
    EXPECT_NE(cl::raw::set_command_queue_property(queue, cl::CommandQueueProperties::on_device, 1, nullptr),
              cl::Result::success);
    EXPECT_EQ(cl::raw::terminate_context_khr(context), cl::Result::invalid_operation);
    EXPECT_EQ(cl::raw::release_command_queue(queue), cl::Result::success);
    EXPECT_EQ(cl::raw::release_context(context), cl::Result::success);
  });
}

}  // namespace
}  // namespace yoke::test
