#include <atomic>

#include "fixture.hpp"

namespace yoke::test {
namespace {

class SharedVirtualMemory : public OpenCL {
 protected:
  Owned<void*> allocate(std::size_t bytes) const {
    return cl::svm_alloc(context, cl::SvmMemFlags::read_write, bytes);
  }

  Ints read(void* memory, std::size_t count) const {
    Ints values(count);
    cl::enqueue_svm_memcpy(queue, values, Bytes(memory, count * sizeof(int)));
    return values;
  }
};

TEST_F(SharedVirtualMemory, TheHostAndAKernelWorkOnOneAddress) {
  const Owned<void*> memory = allocate(4 * sizeof(int));
  cl::enqueue_svm_mem_fill(queue, memory, 3, 4 * sizeof(int));
  cl::enqueue_svm_map(queue, true, cl::MapFlags::read | cl::MapFlags::write, memory, 4 * sizeof(int));
  static_cast<int*>(memory.get())[2] += 10;
  cl::enqueue_svm_unmap(queue, memory);

  const Owned<cl::Kernel> twice = kernel("twice");
  cl::set_kernel_arg_svm_pointer(twice, 0, memory);
  cl::enqueue_svm_migrate_mem(queue, memory, {}, {});
  cl::enqueue_nd_range_kernel(queue, twice, {}, {4});
  EXPECT_EQ(read(memory, 4), (Ints{6, 6, 26, 6}));
}

TEST_F(SharedVirtualMemory, AKernelFollowsAPointerThatWasDeclared) {
  const Owned<void*> link = allocate(sizeof(void*)), target = allocate(sizeof(int));
  cl::enqueue_svm_memcpy(queue, {target, sizeof(int)}, 41);
  cl::enqueue_svm_memcpy(queue, {link, sizeof(void*)}, reinterpret_cast<std::uintptr_t>(target.get()));
  const Owned<cl::Kernel> follow = kernel("follow");
  cl::set_kernel_arg_svm_pointer(follow, 0, link);
  cl::set_kernel_exec_info<cl::KernelExecInfo::svm_ptrs>(follow, {target.get()});
  cl::enqueue_task(queue, follow);
  EXPECT_EQ(read(target, 1), Ints{42});
}

TEST_F(SharedVirtualMemory, ACallableFreesItInTheQueuesOrder) {
  void* const memory = allocate(64).release();
  std::atomic<void*> freed{};
  cl::enqueue_svm_free(queue, memory, [&](cl::CommandQueue, List<void*> pointers) { freed = pointers[0]; });
  cl::finish(queue);
  ASSERT_TRUE(eventually([&] { return freed == memory; }));
  cl::svm_free(context, memory);
}

TEST_F(SharedVirtualMemory, AFailedAllocationThrows) {
  EXPECT_TRUE(
      throws(ErrorKind::out_of_memory, {"clSVMAlloc"}, [&] { (void)allocate(std::size_t{1} << 50); }));
}

}  // namespace
}  // namespace yoke::test
