// The bindings as a first program uses them, with the public headers alone.

#include <numeric>
#include <span>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <valarray>
#include <vector>

#include <gtest/gtest.h>

#include <yoke/cl.hpp>
#include <yoke/cu.hpp>

namespace {

namespace cl = yoke::cl;
namespace cu = yoke::cu;

TEST(CudaUsage, RawAndTypedCallsMix) {
  std::vector<float> floats(256);
  std::iota(floats.begin(), floats.end(), 1.0F);
  cu::BoundContext::primary(0).run([&] {
    cu::DevicePtr p;
    cu::Result r = cu::raw::mem_alloc(&p, 1024);
    ASSERT_EQ(r, cu::Result::success);

    cu::init();
    cu::Device gpu = cu::device_get(0);
    std::string name = cu::device_get_name(gpu);
    yoke::Owned<cu::DevicePtr> memory = cu::mem_alloc(1024);
    cu::memcpy_htod(memory, std::span(floats));
    auto [free_bytes, total_bytes] = cu::mem_get_info();
    auto stream = cu::stream_create();
    bool idle = cu::stream_query(stream);

    EXPECT_FALSE(name.empty());
    EXPECT_LT(free_bytes, total_bytes);
    EXPECT_TRUE(idle);
    std::vector<float> back(256);
    cu::memcpy_dtod(p, memory, 1024);
    cu::memcpy_dtoh(back, p);
    EXPECT_EQ(back, floats);
    cu::mem_free(p);
  });
}

TEST(CudaUsage, AnExecutorThrowsTheFirstErrorAtSync) {
  auto gpu = cu::BoundContext::primary(0);
  auto memory = gpu.mem_alloc(1024);
  EXPECT_EQ(gpu.run([&] { return cu::ctx_get_current(); }), gpu.handle());

  cu::Executor worker(gpu);
  auto more = worker.mem_alloc(1024);
  EXPECT_NE(more.get(), memory.get());
  worker.post([=] { throw std::range_error("first"); });
  worker.post([=] { throw std::logic_error("second"); });
  EXPECT_THROW(worker.sync(), std::range_error);
  EXPECT_NO_THROW(worker.sync());
}

TEST(CudaUsage, AnAddressStepsInPlaceAndKeysAHashMap) {
  cu::DevicePtr p(4096);
  p += 24;
  p -= 8;
  const std::unordered_map<cu::DevicePtr, int> sizes{{cu::DevicePtr(4096), 1}, {cu::DevicePtr(4112), 2}};
  EXPECT_EQ(sizes.at(p), 2);
}

TEST(CudaUsage, ARangeNeedsNoDataMember) {
  const auto gpu = cu::BoundContext::primary(0);
  const auto memory = gpu.mem_alloc(3 * sizeof(int));
  gpu.memcpy_htod(memory, std::valarray<int>{4, 5, 6});
  std::valarray<int> back(3);
  gpu.memcpy_dtoh(back, memory);
  EXPECT_EQ(back.sum(), 15);
}

TEST(BindingsOnOpenCl, EachDeviceHasAName) {
  int count = 0;
  for (cl::Platform platform : cl::get_platform_ids()) {
    for (cl::Device device : cl::get_device_ids(platform, cl::DeviceType::all)) {
      std::string name = cl::get_device_info<cl::DeviceInfo::name>(device);
      EXPECT_FALSE(name.empty());
      EXPECT_EQ(name.find('\0'), std::string::npos);
      ++count;
    }
  }
  EXPECT_GT(count, 0);
}

}  // namespace
