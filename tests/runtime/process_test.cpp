// Each test runs in a new process, in which no library is loaded yet.

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "core/os.hpp"
#include "runtime/kernels.hpp"

namespace yoke::test {
namespace {

/// Expects a new process that runs `body` to have no failure, and to end quietly through its exit handlers.
void expect_in_new_process(void (*body)()) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [&] {
    body();
    const ::testing::TestResult& result = *::testing::UnitTest::GetInstance()->current_test_info()->result();
    for (int i = 0; i < result.total_part_count(); ++i)
      std::fputs(result.GetTestPartResult(i).message(), stderr);
    std::exit(result.Failed() ? 1 : 0);
  };
  EXPECT_EXIT(run(), ::testing::ExitedWithCode(0), "^$");
}

bool has_loaded(std::string_view part) {
  const std::vector<std::string> files = os::loaded_libraries();
  return std::any_of(files.begin(), files.end(),
                     [&](const std::string& file) { return file.find(part) != std::string::npos; });
}

TEST(Processes, WithNoLibraryThereIsNoDeviceAndTheErrorNamesThePaths) {
  expect_in_new_process([] {
    const ScopedVariable cuda("YOKE_CUDA_LIBRARY", "/nowhere/cuda.so");
    const ScopedVariable opencl("YOKE_OPENCL_LIBRARY", "/nowhere/opencl.so");
    const ScopedVariable choice("YOKE_DEVICE", "");
    EXPECT_TRUE(devices().empty());
    EXPECT_EQ(device_problems().size(), 2U);
    EXPECT_TRUE(throws(ErrorKind::unavailable, {"no device", "/nowhere/cuda.so", "/nowhere/opencl.so"},
                       [] { select_device(); }));
  });
}

TEST(Processes, WithNoPlatformTheErrorNamesTheBrokenIcdFileAndTheRemedy) {
  expect_in_new_process([] {
    const TempFolder vendors;
    write_file(vendors / "gone.icd", "/nowhere/driver.so\n");
    const ScopedVariable folder("OCL_ICD_VENDORS", vendors.path());
    const ScopedVariable files("OCL_ICD_FILENAMES", "");
    EXPECT_TRUE(throws(ErrorKind::unavailable, {"no platform", "install", "gone.icd", "/nowhere/driver.so"},
                       [] { select_device("opencl"); }));
  });
}

TEST(Processes, AskingForOneBackendNeverLoadsTheOther) {
  expect_in_new_process([] {
    const Queue queue(select_device());
    EXPECT_EQ(queue.download(queue.upload({1})), std::vector{1});
    const bool cuda = queue.device().backend() == Backend::cuda;
    EXPECT_EQ(has_loaded("libOpenCL"), !cuda);
    // NVIDIA's OpenCL loads the CUDA driver by itself.
    if (!cuda && queue.device().properties().vendor.starts_with("NVIDIA")) return;
    EXPECT_EQ(has_loaded("cuda.so"), cuda);
  });
}

TEST(Processes, ObjectsWithWorkInFlightMayLiveUntilExit) {
  expect_in_new_process([] {
    static std::optional<Queue> early;
    static Buffer<std::uint32_t> values;
    thread_local Event event;
    early.emplace(select_device());
    values = early->zeros<std::uint32_t>(1000, {.pooled = false});
    static const HostBuffer<std::uint32_t> pinned = early->alloc_host<std::uint32_t>(1000);
    scale_add(*early, values, 2, 1);
    early->copy(values, pinned);
    event = early->record();
    early->on_host([] {});
  });
}

TEST(Processes, AForkedChildGetsAnErrorAndMayDestroyWhatItInherited) {
  expect_in_new_process([] {
    std::optional<Queue> queue(select_device());
    Buffer<int> buffer = queue->upload({1, 2});
    Event event = queue->record();
    queue->sync();
    const pid_t child = fork();
    if (child == 0) {
      alarm(10);
      const auto refused = [](detail::FunctionRef<void()> f) {
        return throws(ErrorKind::unavailable, {"fork"}, f);
      };
      const bool all = refused([&] { queue->sync(); }) && refused([&] { (void)queue->download(buffer); }) &&
                       refused([&] { (void)queue->alloc<int>(1); }) && refused([&] { event.sync(); }) &&
                       refused([&] { Queue(queue->device()).sync(); }) && refused([] { select_device(); });
      buffer = {};
      event = {};
      queue.reset();
      _exit(all ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
    EXPECT_EQ(queue->download(buffer), (std::vector{1, 2}));
  });
}

TEST(Processes, AKernelsFaultLosesTheDeviceAndLeavesDestructorsQuiet) {
  const Device device = select_device();
  YOKE_SKIP_IF(device.properties().kind != DeviceKind::gpu, "on a CPU, a kernel's fault ends the process");
  expect_in_new_process([] {
    const Queue queue(select_device());
    const Buffer<std::uint32_t> values = queue.zeros<std::uint32_t>(32, {.pooled = false});
    const HostBuffer<int> pinned = queue.alloc_host<int>(32, {.pooled = false});
    scale_add(queue, values, 1, 1);
    queue.sync();
    queue.launch(cover(32).block(32), scale_add_kernel(), nullptr, 32, 1, 1);
    EXPECT_TRUE(throws(ErrorKind::device_lost, {"restart"}, [&] { queue.sync(); }));
    EXPECT_TRUE(throws(ErrorKind::device_lost, {"restart"}, [&] { (void)queue.download(values); }));
  });
}

TEST(Processes, ATraceHasATrackWithEachQueuesWork) {
  // The new process runs this test from its start too, and must keep the file that it was given.
  std::optional<TempFolder> folder;
  const std::string inherited = os::environment("YOKE_TEST_TRACE");
  const std::string file = inherited.empty() ? folder.emplace() / "trace.json" : inherited;
  const ScopedVariable handed_down("YOKE_TEST_TRACE", file);
  const ScopedVariable trace("YOKE_TRACE", file);
  expect_in_new_process([] {
    const Queue queue(select_device());
    const Buffer<std::uint32_t> values = queue.upload({1U});
    queue.fill(values, 2);
    scale_add(queue, values, 2, 1);
    EXPECT_EQ(queue.download(values), std::vector{5U});
  });
  EXPECT_TRUE(holds(read_file(file), {"queue 1 on ", "\"copy to device\"", "\"fill on device\"",
                                      "\"scale_add\"", "\"copy to host\""}));
}

}  // namespace
}  // namespace yoke::test
