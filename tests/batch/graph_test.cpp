#include <thread>

#include <yoke/cu.hpp>
#include <yoke/interop.hpp>

#include "runtime/graph/graph_state.hpp"
#include "runtime/kernels.hpp"
#include "transfer/windows.hpp"

namespace yoke::test {
namespace {

using Words = std::vector<std::uint32_t>;

class Graphs : public ForcedTest {
 protected:
  static std::size_t instantiations(const Graph& graph) {
    return detail::GraphState::of(graph).instantiation_count;
  }

  // A foreign call that sets the first word.
  void set_natively(std::uint32_t value) {
    const cu::DevicePtr address{reinterpret_cast<std::uintptr_t>(cuda_pointer(values))};
    cu::memset_d32_async(address, value, 1, cuda_stream(queue));
  }

  Buffer<std::uint32_t> values = queue.upload(Words{1, 2, 3, 4});
};

TEST_F(Graphs, CaptureRunsNothingAndEachReplayRunsAllInOrder) {
  const Graph graph = queue.capture([&] {
    scale_add(queue, values, 2, 0);
    queue.copy(values.slice(0, 1), values.slice(1, 1));
    queue.fill(values.slice(3, 1), 7);
    scale_add(queue, values, 1, 1);
  });
  EXPECT_EQ(graph.size(), 4U);
  EXPECT_EQ(graph.device(), device);
  EXPECT_EQ(queue.download(values), (Words{1, 2, 3, 4}));
  queue.launch(graph);
  EXPECT_EQ(queue.download(values), (Words{3, 3, 7, 8}));
  queue.launch(graph);
  EXPECT_EQ(queue.download(values), (Words{7, 7, 15, 8}));
  EXPECT_EQ(instantiations(graph), on_cuda() ? 1U : 0U);
}

TEST_F(Graphs, AnEmptyGraphDoesNothing) {
  const Graph graph = queue.capture([&] { queue.fill(values.slice(0, 0), 9); });
  queue.launch(graph);
  EXPECT_EQ(graph.size(), 0U);
  EXPECT_EQ(queue.download(values), (Words{1, 2, 3, 4}));
}

TEST_F(Graphs, ScalarsAreFrozenAndHostBuffersAreAccessedAtEachReplay) {
  const auto in = queue.alloc_host<std::uint32_t>(4);
  const auto out = queue.alloc_host<std::uint32_t>(4);
  std::uint32_t factor = 10;
  const Graph graph = queue.capture([&] {
    queue.copy(in, values);
    scale_add(queue, values, factor, 0);
    queue.fill(values.slice(0, 1), factor);
    queue.copy(values, out);
  });
  for (factor = 1; factor <= 2; ++factor) {
    std::fill(in.begin(), in.end(), factor);
    queue.launch(graph);
    queue.sync();
    EXPECT_EQ(Words(out.begin(), out.end()), (Words{10, 10 * factor, 10 * factor, 10 * factor}));
  }
}

TEST_F(Graphs, WorkOnPinnedMemoryAloneKeepsItsPlace) {
  const auto pinned = queue.alloc_host<std::uint32_t>(4);
  const Graph graph = queue.capture([&] {
    queue.copy(values, pinned);
    queue.copy(pinned.slice(0, 1), pinned.slice(1, 1));
    queue.fill(pinned.slice(2, 1), 9);
    queue.copy(pinned, values);
    scale_add(queue, values, 2, 0);
  });
  queue.launch(graph);
  queue.launch(graph);
  EXPECT_EQ(queue.download(values), (Words{4, 4, 18, 16}));
}

TEST_F(Graphs, WindowsReplayByKernelAndByTheDriverAlike) {
  const Window from{{3, 4, 24}, {1, 1, 8}, {2, 3, 8}};
  const Window to{{2, 5, 16}, {0, 2, 8}, from.extent};
  for (const bool kernels : {false, true}) {
    overrides.always_use_kernels = kernels;
    const auto source = queue.zeros<std::uint8_t>(from.block_size());
    const auto target = queue.zeros<std::uint8_t>(to.block_size());
    queue.launch(queue.capture([&] {
      queue.fill(from.of(source).as<std::array<std::uint8_t, 8>>(), {1, 2, 3, 4, 5, 6, 7, 8});
      queue.copy(from.of(source), to.of(target));
    }));
    Octets expected(to.block_size());
    for (std::size_t i = 0; i < to.size(); ++i) expected[to.index(i)] = static_cast<std::uint8_t>(i % 8 + 1);
    EXPECT_EQ(queue.download(target), expected);
  }
}

TEST_F(Graphs, AGraphKeepsItsMemoryUntilItGoes) {
  const std::size_t used = device.pool().statistics().used_bytes;
  std::optional<Graph> graph = queue.capture([&] {
    const auto scratch = queue.zeros<std::uint32_t>(4);
    scale_add(queue, scratch, 1, 5);
    queue.copy(scratch, values);
    queue.keep(queue.alloc<std::uint32_t>(1 << 18));
  });
  EXPECT_GT(device.pool().statistics().used_bytes, used + (1 << 20));
  const auto neighbour = queue.upload(Words{9, 9, 9, 9});
  queue.launch(*graph);
  graph.reset();
  EXPECT_LT(device.pool().statistics().used_bytes, used + (1 << 20));
  EXPECT_EQ(queue.download(values), Words(4, 5));
  EXPECT_EQ(queue.download(neighbour), Words(4, 9));
}

TEST_F(Graphs, MemoryIsNotReusedWhileAnotherQueueReplaysIt) {
  YOKE_NEEDS_BACKGROUND_WORK();
  const Queue other(device);
  std::optional<Graph> graph = queue.capture([&] { queue.fill(queue.alloc<std::uint32_t>(777), 1); });
  Stall stall(other);
  other.launch(*graph);
  graph.reset();
  const auto next = queue.zeros<std::uint32_t>(777);
  queue.sync();
  stall.end();
  other.sync();
  EXPECT_EQ(queue.download(next), Words(777, 0));
}

TEST_F(Graphs, RecaptureChangesScalarsShapesAndBuffersWithNoNewInstantiation) {
  const auto larger = queue.upload(Words(100, 1));
  const auto step = [&](const View<std::uint32_t>& target, std::uint32_t factor) {
    queue.fill(target.slice(0, factor), factor);
    queue.copy(target.slice(0, factor - 1), target.slice(factor, factor - 1));
    scale_add(queue, target, factor, 0);
  };
  Graph graph = queue.capture([&] { step(values, 2); });
  const Graph same = graph;
  queue.launch(graph);
  queue.recapture(graph, [&] { step(larger, 3); });
  queue.launch(same);
  Words expected(100, 3);
  std::fill_n(expected.begin(), 5, 9);
  EXPECT_EQ(queue.download(values), (Words{4, 4, 4, 8}));
  EXPECT_EQ(queue.download(larger), expected);
  EXPECT_EQ(instantiations(graph), on_cuda() ? 1U : 0U);
}

TEST_F(Graphs, RecaptureAlsoTakesOtherCommands) {
  Graph graph = queue.capture([&] { scale_add(queue, values, 2, 0); });
  queue.recapture(graph, [&] {
    queue.fill(values, 5);
    scale_add(queue, values, 1, 1);
  });
  queue.launch(graph);
  EXPECT_EQ(queue.download(values), Words(4, 6));
}

TEST_F(Graphs, ARecaptureThatThrowsLeavesTheGraphAsItWas) {
  Graph graph = queue.capture([&] { scale_add(queue, values, 2, 0); });
  const auto failing = [&] {
    queue.fill(values, 0);
    throw std::logic_error("stop");
  };
  EXPECT_THROW(queue.recapture(graph, failing), std::logic_error);
  queue.launch(graph);
  EXPECT_EQ(queue.download(values), (Words{2, 4, 6, 8}));
}

TEST_F(Graphs, OrdinaryHostMemoryIsRefused) {
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"ordinary host memory", "capture", "HostBuffer"},
                     [&] { static_cast<void>(queue.capture([&] { queue.copy(Words(4), values); })); }));
}

TEST_F(Graphs, AnotherDevicesQueueAndAMovedFromGraphAreRefused) {
  Graph graph = queue.capture([&] { queue.fill(values, 0); });
  const Queue other(other_device());
  EXPECT_TRUE(
      throws(ErrorKind::invalid_argument, {"captured on", device.id()}, [&] { other.launch(graph); }));
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"recapture"}, [&] { other.recapture(graph, [] {}); }));
  const Graph taken = std::move(graph);
  // NOLINTNEXTLINE(*-use-after-move,*.Move)
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"Graph", "moved"}, [&] { queue.launch(graph); }));
}

TEST_F(Graphs, ThreadsMayReplayOneGraphAtOnce) {
  YOKE_SKIP_IF(on_oclgrind(), "Oclgrind is not thread-safe");
  const Graph graph = queue.capture([&] { scale_add(queue, values, 0, 6); });
  std::vector<std::jthread> threads;
  for (int t = 0; t < 4; ++t) {
    threads.emplace_back([&] {
      const Queue own(device);
      for (int i = 0; i < 20; ++i) own.launch(graph);
      own.sync();
    });
  }
  threads.clear();
  EXPECT_EQ(queue.download(values), Words(4, 6));
}

TEST_F(Graphs, ForeignCallsAreRecordedInTheirPlace) {
  YOKE_SKIP_IF(!on_cuda(), "OpenCL cannot record foreign calls");
  const auto record = [&](std::uint32_t value) {
    scale_add(queue, values, 2, 0);
    queue.native([&] {
      set_natively(value);
      queue.copy(values.slice(0, 1), values.slice(1, 1));
      queue.native([&] { set_natively(value + 1); });
    });
    scale_add(queue, values, 1, 1);
  };
  Graph graph = queue.capture([&] { record(10); });
  EXPECT_EQ(queue.download(values), (Words{1, 2, 3, 4}));
  queue.launch(graph);
  EXPECT_EQ(queue.download(values), (Words{12, 11, 7, 9}));
  queue.recapture(graph, [&] { record(20); });
  queue.launch(graph);
  EXPECT_EQ(queue.download(values), (Words{22, 21, 15, 19}));
  EXPECT_EQ(instantiations(graph), 1U);
  queue.batch([&] { record(30); });
  EXPECT_EQ(queue.download(values), (Words{32, 31, 31, 39}));
}

TEST_F(Graphs, ANativeBlockThatThrowsRunsNothingAndFreesTheStream) {
  YOKE_SKIP_IF(!on_cuda(), "OpenCL cannot record foreign calls");
  const auto unrecordable = [&] {
    set_natively(0);
    cu::stream_synchronize(cuda_stream(queue));
  };
  EXPECT_THROW(static_cast<void>(queue.capture([&] { queue.native(unrecordable); })), Error);
  EXPECT_EQ(queue.download(values), (Words{1, 2, 3, 4}));
}

TEST_F(Graphs, OpenClRefusesToRecordForeignCalls) {
  YOKE_SKIP_IF(on_cuda(), "CUDA records them");
  const auto block = [&] { queue.native([] { FAIL(); }); };
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"native", "batch"}, [&] { queue.batch(block); }));
}

TEST_F(Graphs, TheLegacyDefaultStreamCapturesAndReplays) {
  YOKE_SKIP_IF(!on_cuda(), "it is CUDA's");
  const Queue legacy = borrow_queue(device, cu::Stream{});
  legacy.launch(legacy.capture([&] { scale_add(legacy, values, 3, 0); }));
  EXPECT_EQ(legacy.download(values), (Words{3, 6, 9, 12}));
}

TEST_F(Graphs, TheNativeHandleReplaysTheSameWork) {
  YOKE_SKIP_IF(!on_cuda(), "OpenCL has no graphs");
  const Graph graph = queue.capture([&] { scale_add(queue, values, 3, 0); });
  queue.native([&] { cu::graph_launch(cuda_graph(graph), cuda_stream(queue)); });
  EXPECT_EQ(queue.download(values), (Words{3, 6, 9, 12}));
}

TEST_F(Graphs, AfterAnyFailedCallTheNextAttemptWorksAndNothingLeaks) {
  YOKE_SKIP_IF(!on_fake(), "only the fake driver fails on request");
  Graph graph = queue.capture([&] { scale_add(queue, values, 0, 0); });
  const auto update = [&](std::uint32_t value) {
    queue.recapture(graph, [&] {
      queue.fill(values, value);
      if (value % 2 == 0) queue.native([&] { set_natively(value); });
    });
    queue.launch(graph);
  };
  for (const char* call : {"cuStreamBeginCapture", "cuMemsetD32Async", "cuGraphExecUpdate",
                           "cuGraphInstantiateWithFlags", "cuGraphAddChildGraphNode", "cuGraphLaunch"}) {
    update(1);
    fake_cuda()->fail_call(1, 0, call);
    EXPECT_THROW(update(2), Error) << call;
    update(4);
    EXPECT_EQ(queue.download(values), Words(4, 4)) << call;
  }
  const auto handles_after = [&](std::uint32_t value) {
    update(value);
    queue.sync();
    device.pool().trim();
    return fake_cuda()->live_handles();
  };
  const auto before = handles_after(6);
  handles_after(7);
  EXPECT_EQ(handles_after(8), before);
}

}  // namespace
}  // namespace yoke::test
