#include "cu/graph_test.hpp"

namespace yoke::test {
namespace {

TEST_F(Graphs, RunTheirNodesInOrder) {
  const auto set = cu::graph_add_memset_node(graph, {}, setting(5), context);
  const auto add = cu::graph_add_kernel_node(graph, set, adding(2));
  const auto join = cu::graph_add_empty_node(graph, {set, add});
  const auto copy = cu::graph_add_memcpy_node(graph, join, copying(0, 1), context);
  cu::graph_add_kernel_node(graph, copy, adding<cu::KernelNodeParamsV1>(10));
  EXPECT_EQ(cu::graph_get_nodes(graph).size(), 5U);
  EXPECT_EQ(cu::graph_node_get_type(copy), cu::GraphNodeType::memcpy);
  const auto exec = cu::graph_instantiate(graph);
  cu::graph_upload(exec, stream);
  EXPECT_EQ(run(exec), (Ints{17, 7}));
}

TEST_F(Graphs, AreCapturedAndUpdatedInPlace) {
  const auto capture = [&](int amount, int launches) {
    cu::stream_begin_capture(stream, cu::StreamCaptureMode::thread_local_);
    EXPECT_EQ(cu::stream_is_capturing(stream), cu::StreamCaptureStatus::active);
    for (int i = 0; i < launches; ++i)
      cu::launch_kernel(kernel("add"), {1}, {1}, 0, stream, cu::pack_arguments(data, amount));
    return cu::stream_end_capture(stream);
  };
  const auto first = capture(1, 2);
  const auto second = capture(10, 2);
  const auto third = capture(100, 2);
  const auto longer = capture(1, 3);
  const auto exec = cu::graph_instantiate_with_flags(first);
  EXPECT_EQ(run(exec)[0], 2);
  EXPECT_EQ(cu::graph_exec_update(exec, second).update_result, cu::GraphExecUpdateResult::success);
  EXPECT_EQ(run(exec)[0], 22);
  EXPECT_EQ(cu::graph_exec_update_v2(exec, third).result, cu::GraphExecUpdateResult::success);
  EXPECT_NE(cu::graph_exec_update(exec, longer).update_result, cu::GraphExecUpdateResult::success);
  EXPECT_EQ(cu::graph_exec_update_v2(exec, longer).result, cu::GraphExecUpdateResult::error_topology_changed);
  EXPECT_EQ(run(exec)[0], 222);
}

TEST_F(Graphs, LetAnExecutableChangeItsParameters) {
  const auto set = cu::graph_add_memset_node(graph, {}, setting(1), context);
  const auto add = cu::graph_add_kernel_node(graph, set, adding(1));
  const auto copy = cu::graph_add_memcpy_node(graph, add, copying(1, 0), context);
  const auto exec = cu::graph_instantiate_with_flags(graph);
  cu::graph_exec_memset_node_set_params(exec, set, setting(20), context);
  cu::graph_exec_kernel_node_set_params(exec, add, adding(3));
  cu::graph_exec_memcpy_node_set_params(exec, copy, copying(0, 1), context);
  EXPECT_EQ(run(exec), (Ints{23, 23}));
  cu::graph_exec_kernel_node_set_params(exec, add, adding<cu::KernelNodeParamsV1>(4));
  EXPECT_EQ(run(exec), (Ints{24, 24}));
}

TEST_F(Graphs, Nest) {
  const auto child = cu::graph_create();
  const auto other = cu::graph_create();
  cu::graph_add_kernel_node(child, {}, adding(1));
  cu::graph_add_kernel_node(other, {}, adding(10));
  const auto node = cu::graph_add_child_graph_node(graph, {}, child);
  const auto exec = cu::graph_instantiate_with_flags(graph);
  EXPECT_EQ(run(exec)[0], 1);
  cu::graph_exec_child_graph_node_set_params(exec, node, other);
  EXPECT_EQ(run(exec)[0], 11);
  if (fake != nullptr) GTEST_SKIP() << "the fake driver keeps no child graph";
  cu::graph_add_kernel_node(cu::graph_child_graph_node_get_graph(node), {}, adding(0));
  EXPECT_EQ(cu::graph_get_nodes(cu::graph_child_graph_node_get_graph(node)).size(), 2U);
  EXPECT_EQ(cu::graph_get_nodes(child).size(), 1U) << "the node holds a copy";
}

TEST_F(RealGraphs, KeepACallableForEveryLaunch) {
  const auto calls = std::make_shared<int>(0);
  cu::stream_begin_capture(stream, cu::StreamCaptureMode::global);
  cu::launch_host_func(stream, [calls] { *calls += 1; });
  auto captured = cu::stream_end_capture(stream);
  cu::graph_add_host_node(captured, cu::graph_get_nodes(captured), [calls] { *calls += 10; });
  auto exec = cu::graph_instantiate_with_flags(captured);
  captured.reset();
  run(exec);
  run(exec);
  EXPECT_EQ(*calls, 22);
  exec.reset();
  EXPECT_TRUE(eventually([&] { return calls.use_count() == 1; }));
}

TEST_F(RealGraphs, TellAndChangeTheirEdges) {
  const auto a = cu::graph_add_kernel_node(graph, {}, adding(1));
  const auto b = cu::graph_add_kernel_node(graph, {}, adding(10));
  const auto c = cu::graph_add_kernel_node(graph, {}, adding(100));
  cu::graph_add_dependencies(graph, a, b);
  cu::graph_add_dependencies_v2(graph, b, c, {});
  EXPECT_EQ(cu::graph_get_root_nodes(graph), Nodes{a});
  EXPECT_EQ(cu::graph_node_get_dependencies(b), Nodes{a});
  EXPECT_EQ(cu::graph_node_get_dependencies_v2(c).dependencies, Nodes{b});
  EXPECT_EQ(cu::graph_node_get_dependent_nodes(b), Nodes{c});
  EXPECT_EQ(cu::graph_node_get_dependent_nodes_v2(a).dependent_nodes, Nodes{b});
  cu::graph_remove_dependencies(graph, a, b);
  EXPECT_EQ(cu::graph_get_edges(graph).from, Nodes{b});
  EXPECT_EQ(cu::graph_get_edges_v2(graph).to, Nodes{c});
  cu::graph_remove_dependencies_v2(graph, b, c, {});
  EXPECT_EQ(cu::graph_get_root_nodes(graph).size(), 3U);
  EXPECT_TRUE(cu::graph_get_edges_v2(graph).edge_data.empty());
}

TEST_F(RealGraphs, AreIndependentOfTheirClones) {
  const auto first = cu::graph_add_kernel_node(graph, {}, adding(1));
  cu::graph_add_kernel_node(graph, first, adding(10));
  const auto clone = cu::graph_clone(graph);
  cu::graph_destroy_node(cu::graph_node_find_in_clone(first, clone));
  EXPECT_EQ(run(clone)[0], 10);
  EXPECT_EQ(run(graph)[0], 21);
}

TEST_F(RealGraphs, SkipADisabledNode) {
  const auto node = cu::graph_add_kernel_node(graph, {}, adding(1));
  cu::GraphInstantiateParams parameters{.flags = cu::GraphInstantiateFlags::auto_free_on_launch};
  const auto exec = cu::graph_instantiate_with_params(graph, parameters);
  EXPECT_TRUE(cu::graph_exec_get_flags(exec).has(cu::GraphInstantiateFlags::auto_free_on_launch));
  cu::graph_node_set_enabled(exec, node, false);
  EXPECT_FALSE(cu::graph_node_get_enabled(exec, node));
  EXPECT_EQ(run(exec)[0], 0);
}

TEST_F(RealGraphs, GrowByCapture) {
  const auto set = cu::graph_add_memset_node(graph, {}, setting(5), context);
  const auto add = cu::graph_add_kernel_node(graph, set, adding(1));
  const auto before = cu::thread_exchange_stream_capture_mode(cu::StreamCaptureMode::relaxed);
  cu::stream_begin_capture_to_graph(stream, graph, set, {}, cu::StreamCaptureMode::relaxed);
  cu::stream_update_capture_dependencies_v2(
      stream, add, {}, cu::StreamUpdateCaptureDependenciesFlags::set_capture_dependencies);
  const auto info = cu::stream_get_capture_info_v3(stream);
  EXPECT_EQ(info.graph, graph.get());
  EXPECT_EQ(Nodes(info.dependencies.begin(), info.dependencies.end()), Nodes{add});
  cu::memcpy_dtod_async(data.get() + 4, data, 4, stream);
  auto same_graph = cu::stream_end_capture(stream);
  EXPECT_EQ(same_graph.get(), graph.get());
  same_graph.reset();
  EXPECT_EQ(cu::thread_exchange_stream_capture_mode(before), cu::StreamCaptureMode::relaxed);
  EXPECT_EQ(run(graph), (Ints{6, 6}));
}

TEST_F(RealGraphs, PrintThemselves) {
  const TempFolder folder;
  cu::graph_add_kernel_node(graph, {}, adding(1));
  cu::graph_debug_dot_print(graph, folder / "graph.dot", cu::GraphDebugDotFlags::verbose);
  EXPECT_TRUE(holds(read_file(folder / "graph.dot"), {"digraph", "add"}));
}

TEST_F(RealGraphs, KeepAUserObjectAlive) {
  const auto token = std::make_shared<int>();
  auto object = cu::user_object_create([token] {});
  cu::user_object_retain(object, 2).reset();
  cu::graph_retain_user_object(graph, object, 2);
  cu::graph_release_user_object(graph, object);
  object.reset();
  EXPECT_EQ(token.use_count(), 2);
  graph.reset();
  EXPECT_TRUE(eventually([&] { return token.use_count() == 1; }));
}

}  // namespace
}  // namespace yoke::test
