// What the program around yoke may do: exit, unload it, fork, race to its first use, change the locale.

#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <clocale>
#include <cstdlib>
#include <latch>
#include <locale>
#include <optional>
#include <regex>
#include <thread>

#include <yoke/cache.hpp>
#include <yoke/cu/executor.hpp>
#include <yoke/interop.hpp>

#include "core/os.hpp"
#include "loader/new_process.hpp"
#include "robustness/workload.hpp"

namespace yoke::test {
namespace {

/// One of every kind of object, with work in flight.
struct Everything {
  Device device = select_device();
  Queue queue{device};
  Program program = compile_adder(device);
  Kernel kernel = program.kernel("add");
  Buffer<std::uint32_t> values = queue.zeros<std::uint32_t>(64, {.pooled = false});
  HostBuffer<std::uint32_t> pinned = queue.alloc_host<std::uint32_t>(64, {.pooled = false});
  Graph graph = queue.capture([&] { launch_add(queue, kernel, values, 1); });
  Event event;
  std::optional<cu::Executor> executor;

  Everything() {
    if (device.backend() == Backend::cuda) executor.emplace(cu::BoundContext::primary(cuda_device(device)));
    queue.launch(graph);
    queue.copy(values, pinned);
    queue.on_host([] {});
    event = queue.record();
  }
};

/// Ends the process with a failure, for the time after the test's own checks.
void exit_on_report(const Error& error) {
  std::fprintf(stderr, "the error hook got: %s\n", error.what());
  std::_Exit(1);
}

TEST(HostProcesses, MayKeepEveryObjectInStaticsAndThreadLocals) {
  in_new_process([] {
    set_error_hook(exit_on_report);
    // Made before the driver is loaded, and so destroyed after the driver's own exit handlers have run.
    static std::optional<Everything> early;
    thread_local std::optional<Everything> of_main_thread;
    early.emplace();
    of_main_thread.emplace();
    std::thread([] { thread_local const Everything of_other_thread; }).join();
    static const Everything late;
    EXPECT_EQ(late.queue.download(late.values), Words(64, 1));
    late.queue.launch(late.graph);
  });
}

TEST(HostProcesses, MayUnloadAPluginWhoseCallbackIsStillRunning) {
  in_new_process([] {
    std::atomic<int> finished = 0;
    for (int round = 1; round <= 3; ++round) {
      void* const plugin = dlopen(built_file("libyoke_plugin.so").c_str(), RTLD_NOW | RTLD_LOCAL);
      ASSERT_NE(plugin, nullptr) << dlerror();
      const auto run = reinterpret_cast<int (*)(int, std::atomic<int>*)>(dlsym(plugin, "plugin_run"));
      // On a thread that ends, since a live thread-local keeps its module loaded.
      std::thread([&] { EXPECT_EQ(run(round, &finished), round); }).join();
      EXPECT_EQ(dlclose(plugin), 0);
      EXPECT_TRUE(eventually([&] { return finished == round; }));
    }
    const Queue own(select_device());
    EXPECT_EQ(own.download(own.upload({4})), std::vector{4});
  });
}

TEST(HostProcesses, MayStartOnSixteenThreadsAtOnce) {
  in_new_process([] {
    const HookLog hook;
    constexpr std::uint32_t thread_count = 16;
    std::latch start(thread_count);
    std::vector<std::jthread> threads;
    for (std::uint32_t t = 0; t < thread_count; ++t) {
      threads.emplace_back([&start, t] {
        start.arrive_and_wait();
        const Queue queue(select_device());
        const Kernel kernel = compile_adder(queue.device()).kernel("add");
        // On a GPU it is large enough for the ring, which the threads then compete for.
        const std::size_t count =
            queue.device().properties().shares_host_memory || fake_cuda() ? 64 : 1 << 20;
        const Buffer<std::uint32_t> values = queue.upload(words_from(0, count));
        queue.launch(queue.capture([&] { launch_add(queue, kernel, values, t); }));
        EXPECT_TRUE(queue.download(values) == words_from(t, count));
      });
    }
  });
}

void expect_all_refused(std::optional<Everything>& inherited) {
  Everything& e = *inherited;
  const auto refused = [](detail::FunctionRef<void()> f) {
    return throws(ErrorKind::unavailable, {"fork"}, f);
  };
  EXPECT_TRUE(refused([&] { (void)compile_adder(e.device); }));
  EXPECT_TRUE(refused([&] { (void)e.program.kernel("add"); }));
  EXPECT_TRUE(refused([&] { launch_add(e.queue, e.kernel, e.values, 1); }));
  EXPECT_TRUE(refused([&] { e.queue.launch(e.graph); }));
  EXPECT_TRUE(refused([&] { (void)e.queue.capture([&] { e.queue.fill(e.values, 1); }); }));
  EXPECT_TRUE(refused([&] { e.queue.batch([&] { e.queue.copy(Words(64), e.values); }); }));
  EXPECT_TRUE(refused([&] { e.queue.copy(Words(64), e.values); }));
  EXPECT_TRUE(refused([&] { e.queue.on_host([] {}); }));
  EXPECT_TRUE(refused([&] { e.queue.native([] {}); }));
  EXPECT_TRUE(refused([&] { e.queue.time([] {}); }));
  EXPECT_TRUE(refused([&] { (void)e.event.done(); }));
  EXPECT_TRUE(refused([&] { e.device.pool().trim(); }));
  if (e.executor) {
    EXPECT_TRUE(refused([&] { e.executor->sync(); }));
  }
  inherited.reset();
}

TEST(HostProcesses, MayForkWhileOtherThreadsAreInsideYoke) {
  in_new_process([] {
    set_error_hook(exit_on_report);
    std::optional<Everything> inherited(std::in_place);
    force_ring(inherited->device);
    const std::jthread busy([&, device = inherited->device](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        const Queue queue(device);
        queue.on_host([] {});
        EXPECT_EQ(queue.download(queue.upload(words_from(0, 3000))), words_from(0, 3000));
      }
    });
    for (int i = 0; i < 10; ++i) ASSERT_TRUE(passes_in_fork([&] { expect_all_refused(inherited); }));
    EXPECT_EQ(inherited->queue.download(inherited->values), Words(64, 1));
  });
}

TEST(HostProcesses, MayForkBeforeTheirFirstUseAndWorkOnBothSides) {
  in_new_process([] {
    const auto work = [] {
      const Everything all;
      EXPECT_EQ(all.queue.download(all.values), Words(64, 1));
    };
    EXPECT_TRUE(passes_in_fork(work));
    work();
  });
}

TEST(HostProcesses, MayUseALocaleWithDecimalCommas) {
  std::optional<TempFolder> made;
  const std::string inherited = os::environment("YOKE_TEST_LOCALES");
  const std::string folder = inherited.empty() ? made.emplace().path() : inherited;
  if (made) {
    // Its status is not 0, since the file has only one category.
    const std::string command = "localedef -c -i tests/robustness/data/comma.locale '" + folder + "/comma'";
    [[maybe_unused]] const int status = std::system((command + " >/dev/null 2>&1").c_str());
    if (access((folder + "/comma/LC_NUMERIC").c_str(), F_OK) != 0) GTEST_SKIP() << "localedef made no locale";
  }
  const ScopedVariable handed_down("YOKE_TEST_LOCALES", folder);
  in_new_process([&] {
    const ScopedVariable search("LOCPATH", folder);
    const ScopedVariable trace("YOKE_TRACE", folder + "/trace.json");
    std::locale::global(std::locale(std::locale::classic(), "comma", std::locale::numeric));
    ASSERT_NE(std::setlocale(LC_NUMERIC, "comma"), nullptr);
    ASSERT_EQ(std::to_string(0.5), "0,500000");

    const Queue queue(select_device());
    const Kernel kernel = compile(queue.device(),
                                  "#include <yoke/kernel.h>\n#line 1234\n"
                                  "KERNEL void mix_in(GLOBAL float* x, float a) { x[0] = a * 2.5f + TERM; }",
                                  {.defines = {"TERM=0.125f"}})
                              .kernel("mix_in");
    const Buffer<float> x = queue.zeros<float>(12345);
    queue.launch(cover(1).block(1), kernel, x, 1.5F);
    if (fake_cuda() == nullptr) {
      EXPECT_EQ(queue.download(x).front(), 3.875F);
    }
    queue.sync();
    EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"12345"}, [&] { (void)x.slice(20000, 1); }));
    EXPECT_EQ(cache_entries().empty(), false);
  });
  const std::string trace = read_file(folder + "/trace.json").substr(0, 4000);
  EXPECT_TRUE(std::regex_search(trace, std::regex(R"("ts": ?\d+\.\d{3},)"))) << trace;
  EXPECT_FALSE(std::regex_search(trace, std::regex(R"(": ?\d+,\d)"))) << trace;
}

TEST(HostProcesses, GetDeviceLostFromEveryWaitAfterAKernelsFault) {
  if (select_device().properties().kind != DeviceKind::gpu)
    GTEST_SKIP() << "on a CPU, a fault ends the process";
  in_new_process([] {
    set_error_hook(exit_on_report);
    const Everything all;
    const Queue other(all.device);
    force_ring(all.device);
    all.queue.sync();
    std::optional<Event> after;
    const auto lost = [](detail::FunctionRef<void()> f) {
      return throws(ErrorKind::device_lost, {"restart"}, f);
    };
    EXPECT_TRUE(lost([&] {
      all.queue.launch(cover(32).block(32), all.kernel, nullptr, 32, 1);
      all.queue.on_host([] {});
      all.queue.launch(all.graph);
      other.wait(after.emplace(all.queue.record()));
      other.sync();
    }));
    EXPECT_TRUE(lost([&] { after.value_or(all.queue.record()).sync(); }));
    EXPECT_TRUE(lost([&] { (void)all.queue.download(all.values); }));
    EXPECT_TRUE(lost([&] { (void)other.download(other.upload(words_from(0, 3000))); }));
    EXPECT_TRUE(lost([&] { (void)Queue(all.device).download(all.values); }));
  });
}

TEST(HostProcesses, GetWhatACallbackThrowsFromSyncOrElseFromTheHook) {
  const HookLog hook;
  std::optional<Queue> queue(select_device());
  queue->on_host([] { throw 42; });  // NOLINT(hicpp-exception-baseclass)
  EXPECT_THROW(queue->sync(), int);

  queue->on_host([] { throw std::runtime_error("nobody asks"); });
  queue->record().sync();
  queue.reset();
  std::vector<Error> errors;
  ASSERT_TRUE(eventually([&] { return !(errors = HookLog::take()).empty(); }));
  EXPECT_EQ(errors.size(), 1U);
  EXPECT_TRUE(holds(errors.front().what(), {"callback", "nobody asks"}));
}

TEST(HostProcesses, RunOutOfDeviceMemoryAndGoOn) {
  const Queue queue(select_device());
  const DeviceProperties& device = queue.device().properties();
  if (device.shares_host_memory) GTEST_SKIP() << "this device's memory is the host's";
  if (fake_cuda() == nullptr && !long_run()) GTEST_SKIP() << "it takes the whole GPU; set YOKE_TEST_LONG";
  const HookLog hook;
  const Kernel kernel = compile_adder(queue.device()).kernel("add");
  const Buffer<std::uint32_t> kept = queue.upload(words_from(0, 64));
  const std::size_t share = device.memory_bytes / 16;
  for (int round = 0; round < 2; ++round) {
    std::vector<Buffer<std::byte>> hoard;
    EXPECT_TRUE(throws(ErrorKind::out_of_memory, {"cannot allocate", "live buffers hold"}, [&] {
      // The second round's sizes are new, so what the first left in the pool must be given back.
      while (hoard.size() < 64) hoard.push_back(queue.alloc<std::byte>(share + share * round / 2));
    }));
    EXPECT_GE(hoard.size(), 4U);
    launch_add(queue, kernel, kept, 1);
  }
  EXPECT_EQ(queue.download(kept), words_from(2, 64));
  queue.device().pool().trim();
}

}  // namespace
}  // namespace yoke::test
