// The programs of docs/contexts.md.

#include <thread>

#include "cu/cuda_test.hpp"

namespace yoke::test {
namespace {

using Manual = Cuda;

TEST_F(Manual, UsesABoundContext) {
  std::vector<int> values(256);

  auto gpu = cu::BoundContext::primary(0);
  auto memory = gpu.mem_alloc(1024);
  gpu.run([&] {
    cu::memset_d32(memory, 7, 256);
    cu::memcpy_dtoh(values, memory);
  });

  EXPECT_EQ(values, Ints(256, 7));
}

TEST_F(Manual, UsesAnExecutor) {
  std::vector<int> values(256);

  cu::Executor worker(cu::BoundContext::primary(0));
  auto memory = worker.mem_alloc(1024);
  worker.post([pointer = memory.get()] { cu::memset_d32(pointer, 7, 256); });
  worker.memcpy_dtoh(values, memory);  // runs after the post, or throws its error

  EXPECT_EQ(values, Ints(256, 7));
}

TEST_F(Manual, LendsAThread) {
  std::size_t free_bytes = 0;

  cu::Executor worker(cu::BoundContext::primary(0), {.lent_thread = true});
  std::thread client([&] {
    free_bytes = worker.mem_get_info().free_bytes;  // runs on the thread in serve()
    worker.stop();
  });
  worker.serve();
  client.join();

  EXPECT_GT(free_bytes, 0U);
}

}  // namespace
}  // namespace yoke::test
