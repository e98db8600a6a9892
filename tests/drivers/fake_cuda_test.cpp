// Other suites trust the fake driver to expose their mistakes. These make the mistakes on purpose.

#include <cuda.h>
#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "drivers/control.hpp"

namespace {

class FakeDriver : public ::testing::Test {
 protected:
  void SetUp() override {
    ASSERT_NE(control, nullptr);
    control->reset();
    control->set_paused(true);
    ASSERT_EQ(cuInit(0), CUDA_SUCCESS);
    ASSERT_EQ(cuCtxCreate(&context, nullptr, 0, 0), CUDA_SUCCESS);
    cuStreamCreate(&first, CU_STREAM_NON_BLOCKING);
    cuStreamCreate(&second, CU_STREAM_NON_BLOCKING);
    cuMemAlloc(&memory, 4);
  }

  void TearDown() override {
    control->reset();
    cuCtxDestroy(context);
  }

  static unsigned read(CUdeviceptr address, CUstream stream) {
    unsigned value = 0;
    EXPECT_EQ(cuMemcpyDtoHAsync(&value, address, sizeof(value), stream), CUDA_SUCCESS);
    return value;
  }

  yoke::test::FakeCudaControl* control = yoke::test::fake_cuda();
  CUcontext context = nullptr;
  CUstream first = nullptr;
  CUstream second = nullptr;
  CUdeviceptr memory = 0;
};

TEST_F(FakeDriver, ShowsAMissingWaitAsStaleBytes) {
  cuMemsetD32Async(memory, 7, 1, first);
  EXPECT_EQ(read(memory, second), 0xcdcdcdcd);
  CUevent event = nullptr;
  cuEventCreate(&event, 0);
  cuEventRecord(event, first);
  cuStreamWaitEvent(second, event, 0);
  EXPECT_EQ(cuEventQuery(event), CUDA_ERROR_NOT_READY);
  EXPECT_EQ(read(memory, second), 7U);
}

TEST_F(FakeDriver, RunsWorkThatNobodyWaitsFor) {
  control->set_paused(false);
  std::atomic<bool> ran = false;
  cuLaunchHostFunc(
      first, [](void* flag) { *static_cast<std::atomic<bool>*>(flag) = true; }, &ran);
  for (int i = 0; i < 10000 && !ran; ++i) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  EXPECT_TRUE(ran);
  cuStreamSynchronize(first);
}

TEST_F(FakeDriver, ReportsEachSecondRelease) {
  EXPECT_EQ(control->live_handles()["stream"], 2);
  cuStreamDestroy(first);
  cuMemFree(memory);
  EXPECT_EQ(control->live_handles()["stream"], 1);
  EXPECT_TRUE(control->misuses().empty());
  EXPECT_EQ(cuStreamDestroy(first), CUDA_ERROR_INVALID_HANDLE);
  EXPECT_EQ(cuMemFree(memory), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(control->misuses().size(), 2U);
}

TEST_F(FakeDriver, FaultsOnMemoryFreedUnderPendingWork) {
  cuMemsetD32Async(memory, 7, 1, first);
  cuMemFreeAsync(memory, second);
  cuStreamSynchronize(second);
  EXPECT_EQ(cuStreamSynchronize(first), CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_EQ(cuMemAlloc(&memory, 4), CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_EQ(control->misuses(), std::vector<std::string>{"cuMemsetD32Async ran after its memory was freed"});
}

TEST_F(FakeDriver, FailsTheNthCallOnce) {
  control->fail_call(2, CUDA_ERROR_OUT_OF_MEMORY);
  EXPECT_EQ(cuStreamQuery(first), CUDA_SUCCESS);
  EXPECT_EQ(cuMemAlloc(&memory, 4), CUDA_ERROR_OUT_OF_MEMORY);
  EXPECT_EQ(cuMemAlloc(&memory, 4), CUDA_SUCCESS);
  EXPECT_EQ(control->failed_call(), "cuMemAlloc");
  EXPECT_EQ(control->calls("cuMemAlloc"), 3U);
}

TEST_F(FakeDriver, HoldsBuffersAbove4GiBUpToItsCapacity) {
  constexpr std::size_t bytes = std::size_t{5} << 30;
  control->set_capacity_bytes(bytes + 4);
  ASSERT_EQ(cuMemAlloc(&memory, bytes), CUDA_SUCCESS);
  cuMemsetD32Async(memory + bytes - 4, 9, 1, first);
  EXPECT_EQ(read(memory + bytes - 4, first), 9U);
  EXPECT_EQ(cuMemsetD32Async(memory + bytes - 4, 9, 2, first), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemAlloc(&memory, 1), CUDA_ERROR_OUT_OF_MEMORY);
}

TEST_F(FakeDriver, RunsTheHostBodyOfAKernelInStreamOrder) {
  control->set_kernel("store", [](const yoke::test::FakeLaunch& launch) {
    *launch.pointer<unsigned>(1, 1) = launch.value<unsigned>(0);
  });
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  ASSERT_EQ(cuModuleLoadData(&module,
                             ".version 7.0 .target sm_70 .address_size 64\n"
                             ".visible .entry store(.param .u32 value, .param .u64 out) { ret; }"),
            CUDA_SUCCESS);
  ASSERT_EQ(cuModuleGetFunction(&function, module, "store"), CUDA_SUCCESS);
  unsigned value = 42;
  void* arguments[] = {&value, &memory};
  EXPECT_EQ(cuLaunchKernel(function, 1, 1, 1, 2048, 1, 1, 0, first, arguments, nullptr),
            CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, first, arguments, nullptr), CUDA_SUCCESS);
  value = 0;
  EXPECT_EQ(control->launches(), 0U);
  EXPECT_EQ(read(memory, first), 42U);
}

}  // namespace
