// What may happen on a callback's thread, and what a callback costs.

#include <pthread.h>

#include <atomic>
#include <future>

#include <dlpack/dlpack.h>

#include <yoke/cl.hpp>
#include <yoke/cu.hpp>
#include <yoke/dlpack.hpp>

#include "lifetimes/fixture.hpp"
#include "loader/new_process.hpp"

namespace yoke::test {
namespace {

class Callbacks : public LifetimeTest {
 protected:
  /// The last handle to one object of each kind.
  [[nodiscard]] std::shared_ptr<void> runtime_objects() const {
    struct Objects {
      Queue queue;
      Kernel kernel = compile_file(queue.device(), "tests/runtime/data/kernels.yk").kernel("scale_add");
      Buffer<int> pooled = queue.zeros<int>(8);
      Buffer<int> unpooled = queue.zeros<int>(8, {.pooled = false});
      HostBuffer<int> pinned = queue.alloc_host<int>(8, {.pooled = false});
      Graph graph = queue.capture([&] { queue.copy(queue.zeros<int>(8), pinned); });
      Event event = queue.record();
      std::shared_ptr<DLManagedTensor> tensor{to_dlpack(queue.zeros<int>(8), queue),
                                              [](DLManagedTensor* last) { last->deleter(last); }};
    };
    std::shared_ptr<Objects> objects(new Objects{Queue(device)});
    objects->queue.launch(objects->graph);
    objects->queue.sync();
    return objects;
  }

  [[nodiscard]] std::shared_ptr<void> binding_objects() const {
    if (on_cuda()) {
      const auto context = cu::BoundContext::primary(cuda_device(device));
      return std::make_shared<std::tuple<Owned<cu::DevicePtr>, Owned<cu::Stream>, cu::Executor>>(
          context.mem_alloc(8), context.stream_create({}), cu::Executor(context));
    }
    Owned<cl::Mem> buffer =
        cl::create_buffer(opencl_context(device), cl::MemFlags::read_write, std::size_t{8});
    cl::Mapping mapping = cl::enqueue_map_buffer(opencl_queue(queue), buffer, true, cl::MapFlags::read, 0, 8);
    return std::make_shared<std::pair<Owned<cl::Mem>, cl::Mapping>>(std::move(buffer), std::move(mapping));
  }

  void settle() const {
    queue.sync();
    queue.sync();
    pool.trim();
    host_pool.trim();
  }

  /// Drops what `make` gives inside a callback, and expects that no driver is called there and nothing leaks.
  void expect_quiet_drop(detail::FunctionRef<std::shared_ptr<void>()> make) const {
    static_cast<void>(make());
    settle();
    const auto handles =
        control() != nullptr ? control()->live_handles() : decltype(control()->live_handles()){};

    std::promise<void> go;
    std::promise<std::uint64_t> calls;
    queue.on_host([&, objects = make(), ready = go.get_future()]() mutable {
      ready.wait();
      const std::uint64_t before = control() != nullptr ? control()->calls() : 0;
      objects.reset();
      calls.set_value(control() != nullptr ? control()->calls() - before : 0);
    });
    go.set_value();
    EXPECT_EQ(calls.get_future().get(), 0U);
    settle();
    if (control() != nullptr) {
      EXPECT_TRUE(eventually([&] { return control()->live_handles() == handles; }));
    }
  }
};

TEST_F(Callbacks, MayDropEveryObjectOfTheRuntime) {
  const std::size_t used_bytes = pool.statistics().used_bytes;
  expect_quiet_drop([&] { return runtime_objects(); });
  EXPECT_EQ(pool.statistics().used_bytes, used_bytes);
}

TEST_F(Callbacks, MayDropWhatTheBindingsOwn) {
  expect_quiet_drop([&] { return binding_objects(); });
}

TEST_F(Callbacks, OfTheBindingsMayDropTheRuntimesObjectsToo) {
  const std::size_t used_bytes = pool.statistics().used_bytes;
  std::atomic<bool> dropped{false};
  auto drop = [&, objects = runtime_objects()](auto...) mutable {
    objects.reset();
    dropped = true;
  };
  queue.native([&] {
    if (on_cuda()) return cu::launch_host_func(cuda_stream(queue), std::move(drop));
    const Event now = queue.record();
    cl::set_event_callback(opencl_event(now), cl::ExecutionStatus::complete, std::move(drop));
  });
  ASSERT_TRUE(eventually([&] { return dropped.load(); }));
  settle();
  EXPECT_EQ(pool.statistics().used_bytes, used_bytes);
}

TEST_F(Callbacks, AreDestroyedByALaterCallAndNotOnTheirOwnThread) {
  std::thread::id destroyer;
  queue.on_host(
      [token = std::shared_ptr<void>(nullptr, [&](void*) { destroyer = std::this_thread::get_id(); })] {});
  queue.sync();
  EXPECT_EQ(destroyer, std::this_thread::get_id());
}

TEST_F(Callbacks, TakeNoMoreDriverCallsBesideManyQueuesThanBesideOne) {
  YOKE_NEEDS_CONTROL();
  const auto calls_beside = [&](int count) {
    std::vector<Queue> others;
    Stall stall(queue);
    const Event stalled = queue.record();
    for (int i = 0; i < count; ++i) {
      others.emplace_back(device).wait(stalled);
      others.back().on_host([] {});
    }
    // Their threads have begun to wait by then.
    pause_for(100);
    const std::uint64_t before = control()->calls();
    for (int i = 0; i < 10; ++i) queue.on_host([] {});
    const std::uint64_t calls = control()->calls() - before;
    stall.end();
    for (const Queue& other : others) other.sync();
    return calls;
  };
  // One more call for each queue would add 1,000. The slack is for threads that were late.
  EXPECT_LE(calls_beside(100), calls_beside(1) + 200);
}

TEST_F(Callbacks, NameTheCauseIfNoThreadCanStart) {
  YOKE_SKIP_IF(on_cuda(), "the device is not OpenCL's");
  in_new_process([&] {
    EXPECT_EQ(queue.download(queue.upload({1})), std::vector{1});
    pthread_attr_t usual;
    pthread_attr_t impossible;
    pthread_getattr_default_np(&usual);
    pthread_attr_init(&impossible);
    pthread_attr_setstacksize(&impossible, std::size_t{1} << 60);
    pthread_setattr_default_np(&impossible);
    EXPECT_TRUE(throws(ErrorKind::unavailable, {"cannot start a thread"}, [&] { queue.on_host([] {}); }));
    pthread_setattr_default_np(&usual);
    pthread_attr_destroy(&usual);
    pthread_attr_destroy(&impossible);

    bool called = false;
    queue.on_host([&] { called = true; });
    queue.sync();
    EXPECT_TRUE(called);
  });
}

TEST_F(Callbacks, HoldBackEachReleaseThatOpenClForbidsWhileTheyArePending) {
  YOKE_SKIP_IF(on_cuda() || control() == nullptr, "only the OpenCL shim sees releases behind a user event");
  const Buffer<std::uint32_t> values = queue.zeros<std::uint32_t>(2048);
  scale_add(queue, values, 1, 0);
  static_cast<void>(runtime_objects());
  settle();
  const auto handles = control()->live_handles();
  {
    const Stall stall(queue);
    scale_add(queue, values.slice(1024, 1024), 1, 7);
    static_cast<void>(Queue(device).alloc<int>(8, {.pooled = false}));
    static_cast<void>(compile_file(device, "tests/runtime/data/kernels.yk").kernel("scale_add"));
    pool.set_limit_bytes(0);
    EXPECT_TRUE(stall.holding());
    EXPECT_EQ(control()->misuses(), std::vector<std::string>{});
  }
  EXPECT_EQ(queue.download(values.slice(1023, 2)), (Words{0, 7}));
  settle();
  EXPECT_TRUE(eventually([&] { return control()->live_handles() == handles; }));
}

TEST_F(Callbacks, CatchUpOnReleasesBeforeTheNextUserEventIsMade) {
  YOKE_SKIP_IF(on_cuda() || control() == nullptr, "only the OpenCL shim sees releases behind a user event");
  Stall stall(queue);
  static_cast<void>(queue.alloc<int>(8));
  pool.trim();
  const Event after = queue.record();
  stall.end();
  cl::wait_for_events(opencl_event(after));
  queue.on_host([] {});
  queue.sync();
  EXPECT_EQ(control()->misuses(), std::vector<std::string>{});
}

TEST_F(Callbacks, ThatWaitForTheHostDoNotStopAnotherQueueFromFreeingMemory) {
  YOKE_SKIP_IF(on_cuda(), "the device is not OpenCL's");
  YOKE_SKIP_IF(device.properties().kind != DeviceKind::cpu, "a GPU driver's free waits for the whole device");
  const Queue other(device);
  pool.set_limit_bytes(0);
  const Stall stall(queue);
  for (int i = 0; i < 12; ++i) static_cast<void>(other.alloc<char>(32 << 20));
  EXPECT_LE(pool.in_flight_bytes(), 96U << 20);
  EXPECT_TRUE(stall.holding());
  // Those releases had to go behind the open user event.
  if (control() != nullptr) control()->reset();
}

TEST_F(Callbacks, LeaveNothingForTrimToMissOnceTheyHaveRun) {
  YOKE_SKIP_IF(on_cuda() || control() == nullptr, "only the OpenCL shim sees releases behind a user event");
  const std::int64_t before = control()->live_handles()["memory object"];
  Stall stall(queue);
  static_cast<void>(queue.alloc<int>(8));
  pool.trim();
  stall.end();
  queue.record().sync();
  pool.trim();
  EXPECT_EQ(control()->live_handles()["memory object"], before);
}

}  // namespace
}  // namespace yoke::test
