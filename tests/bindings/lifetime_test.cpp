// Lifetimes that the C API leaves to its caller.
#include <atomic>
#include <chrono>
#include <memory>
#include <thread>

#include <yoke/cu.hpp>

#include "bindings/recorded_errors.hpp"
#include "support/support.hpp"

namespace yoke::test {
namespace {

class CudaLifetimes : public ::testing::Test {
 protected:
  void SetUp() override {
    cu::init();
    context = cu::ctx_create({}, cu::device_get(0));
    stream = cu::stream_create();
  }

  Owned<cu::Context> context;
  Owned<cu::Stream> stream;
};

TEST_F(CudaLifetimes, ACaptureIntoAGraphGivesItNoSecondOwner) {
  if (!cu::has<cu::Api::stream_begin_capture_to_graph>())
    GTEST_SKIP() << "this driver cannot capture into a graph";
  const RecordedErrors errors;
  const Owned<cu::DevicePtr> memory = cu::mem_alloc(4);
  Owned<cu::Graph> graph = cu::graph_create();
  cu::stream_begin_capture_to_graph(stream, graph, {}, {}, cu::StreamCaptureMode::relaxed);
  cu::memset_d32_async(memory, 1, 1, stream);
  cu::stream_end_capture(stream).reset();

  EXPECT_EQ(cu::graph_get_nodes(graph).size(), 1U);
  graph.reset();
  EXPECT_TRUE(RecordedErrors::messages.empty());
}

TEST_F(CudaLifetimes, ACapturedCallableLivesAsLongAsItsExecutable) {
  if (!cu::has<cu::Api::user_object_create>()) GTEST_SKIP() << "this driver has no user objects";
  const auto runs = std::make_shared<std::atomic<int>>();
  cu::stream_begin_capture(stream, cu::StreamCaptureMode::relaxed);
  cu::launch_host_func(stream, [runs] { ++*runs; });
  Owned<cu::Graph> graph = cu::stream_end_capture(stream);
  Owned<cu::GraphExec> executable = cu::graph_instantiate(graph);
  graph.reset();

  for (int i = 0; i < 3; ++i) cu::graph_launch(executable, stream);
  cu::stream_synchronize(stream);
  EXPECT_EQ(*runs, 3);

  executable.reset();
  // The driver lets go on a thread of its own.
  for (int i = 0; i < 5000 && runs.use_count() > 1; ++i)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  EXPECT_EQ(runs.use_count(), 1);
}

TEST_F(CudaLifetimes, PreservedPtxMustNotNeedACopy) {
  const auto preserved = cu::LibraryOptions().set<cu::LibraryOption::binary_is_preserved>(true);
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"cuLibraryLoadData", "final NUL"}, [&] {
    cu::library_load_data(std::string_view(".version 7.0"), {}, preserved).reset();
  }));
}

}  // namespace
}  // namespace yoke::test
