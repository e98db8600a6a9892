// Lifetimes that the C API leaves to its caller.
#include <atomic>
#include <chrono>
#include <memory>
#include <string>
#include <thread>

#include <yoke/cu.hpp>

#include "bindings/recorded_errors.hpp"
#include "support/support.hpp"

namespace yoke::test {
namespace {

/// The driver lets go on a thread of its own.
bool is_let_go(const std::shared_ptr<std::atomic<int>>& captured) {
  for (int i = 0; i < 5000 && captured.use_count() > 1; ++i)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return captured.use_count() == 1;
}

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
  EXPECT_TRUE(is_let_go(runs));
}

TEST_F(CudaLifetimes, AHostNodesNewCallablesLiveAsLongAsItsFirst) {
  if (!cu::has<cu::Api::user_object_create>()) GTEST_SKIP() << "this driver has no user objects";
  const auto sum = std::make_shared<std::atomic<int>>();
  Owned<cu::Graph> graph = cu::graph_create();
  cu::GraphNode node = cu::graph_add_host_node(graph, {}, [sum] { *sum += 1; });
  cu::graph_host_node_set_params(node, [sum] { *sum += 10; });
  Owned<cu::GraphExec> executable = cu::graph_instantiate(graph);
  cu::graph_launch(executable, stream);
  cu::graph_exec_host_node_set_params(executable, node, [sum] { *sum += 100; });
  graph.reset();

  for (int i = 0; i < 2; ++i) cu::graph_launch(executable, stream);
  executable.reset();
  cu::stream_synchronize(stream);
  EXPECT_EQ(*sum, 210);
  EXPECT_TRUE(is_let_go(sum));
}

TEST_F(CudaLifetimes, AHostNodeWithACFunctionRefusesACallable) {
  if (!cu::has<cu::Api::graph_host_node_get_params>()) GTEST_SKIP() << "this driver cannot read a host node";
  const Owned<cu::Graph> graph = cu::graph_create();
  cu::GraphNode node = cu::graph_add_host_node(graph, {}, cu::HostNodeParams{[](void*) {}, nullptr});
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"cuGraphHostNodeSetParams", "runs a C function"},
                     [&] { cu::graph_host_node_set_params(node, [] {}); }));
}

TEST_F(CudaLifetimes, ARetainedUserObjectGoesWithItsLastOwner) {
  if (!cu::has<cu::Api::user_object_create>()) GTEST_SKIP() << "this driver has no user objects";
  const auto runs = std::make_shared<std::atomic<int>>();
  Owned<cu::UserObject> first = cu::user_object_create([runs] { ++*runs; });
  Owned<cu::UserObject> second = cu::user_object_retain(first, 3);
  first.reset();
  Owned<cu::Graph> graph = cu::graph_create();
  cu::graph_retain_user_object(graph, cu::user_object_retain(second).release(), 1,
                               cu::UserObjectRetainFlags::move);
  second.reset();
  EXPECT_EQ(*runs, 0);

  graph.reset();
  EXPECT_TRUE(is_let_go(runs));
  EXPECT_EQ(*runs, 1);
}

TEST_F(CudaLifetimes, ABorrowedImageGivesAKernelThatLaunches) {
  if (!cu::has<cu::Api::library_load_data>()) GTEST_SKIP() << "this driver has no libraries";
  const std::string ptx = R"(.version 7.0
    .target sm_75
    .address_size 64
    .visible .entry put(.param .u64 place) {
      .reg .u64 address;
      ld.param.u64 address, [place];
      st.u32 [address], 7;
      ret;
    })";
  const Owned<cu::Library> library = cu::library_load_data(borrowed(ptx.c_str(), ptx.size() + 1));
  const Owned<cu::DevicePtr> memory = cu::mem_alloc(sizeof(int));
  cu::launch_kernel(cu::as_function(cu::library_get_kernel(library, "put")), {}, {}, 0, stream,
                    cu::pack_arguments(memory));
  int value = 0;
  cu::memcpy_dtoh(value, memory);
  EXPECT_EQ(value, 7);
}

TEST_F(CudaLifetimes, BorrowedPtxMustNotNeedACopy) {
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"cuLibraryLoadData", "final NUL"},
                     [&] { cu::library_load_data(borrowed(std::string_view(".version 7.0"))).reset(); }));
}

TEST_F(CudaLifetimes, APreservedImageMustBeBorrowed) {
  const auto preserved = cu::LibraryOptions().set(cu::LibraryOption::binary_is_preserved, 1);
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"cuLibraryLoadData", "yoke::borrowed"},
                     [&] { cu::library_load_data(".version 7.0", {}, preserved).reset(); }));
}

}  // namespace
}  // namespace yoke::test
