#include "cu/graph_test.hpp"

namespace yoke::test {
namespace {

using GraphNodes = RealGraphs;

TEST_F(GraphNodes, OfDeviceWorkTakeNewParameters) {
  const auto set = cu::graph_add_memset_node(graph, {}, setting(1), context);
  const auto add = cu::graph_add_kernel_node(graph, set, adding(1));
  const auto copy = cu::graph_add_memcpy_node(graph, add, copying(1, 0), context);
  cu::graph_memset_node_set_params(set, setting(30));
  cu::graph_kernel_node_set_params(add, adding(4));
  cu::graph_memcpy_node_set_params(copy, copying(0, 1));
  EXPECT_EQ(cu::graph_memset_node_get_params(set).value, 30U);
  EXPECT_EQ(*static_cast<int*>(cu::graph_kernel_node_get_params_v2(add).kernel_params[1]), 4);
  EXPECT_EQ(cu::graph_kernel_node_get_params(add).func, kernel("add"));
  EXPECT_EQ(cu::graph_memcpy_node_get_params(copy).src_device, data.get());
  EXPECT_EQ(run(graph), (Ints{34, 34}));
}

TEST_F(GraphNodes, OfKernelsHaveAttributes) {
  constexpr auto priority = cu::LaunchAttributeId::priority;
  const auto first = cu::graph_add_kernel_node(graph, {}, adding(1));
  const auto second = cu::graph_add_kernel_node(graph, first, adding(1));
  cu::graph_kernel_node_set_attribute<priority>(first, -1);
  cu::graph_kernel_node_copy_attributes(second, first);
  EXPECT_EQ(cu::graph_kernel_node_get_attribute<priority>(second), -1);
}

TEST_F(GraphNodes, OfHostFunctionsTakeNewParameters) {
  Ints calls(3);
  const cu::HostFn count = [](void* counter) { ++*static_cast<int*>(counter); };
  const auto node = cu::graph_add_host_node(graph, {}, cu::HostNodeParams{count, calls.data()});
  cu::graph_host_node_set_params(node, {count, &calls[1]});
  EXPECT_EQ(cu::graph_host_node_get_params(node).user_data, &calls[1]);
  const auto exec = cu::graph_instantiate_with_flags(graph);
  run(exec);
  cu::graph_exec_host_node_set_params(exec, node, {count, &calls[2]});
  run(exec);
  EXPECT_EQ(calls, (Ints{0, 1, 1}));
}

TEST_F(GraphNodes, WaitForAndRecordEvents) {
  const auto other = cu::stream_create(cu::StreamFlags::non_blocking);
  const std::array events{cu::event_create(), cu::event_create(), cu::event_create(), cu::event_create()};
  const auto wait = cu::graph_add_event_wait_node(graph, {}, events[0]);
  const auto record = cu::graph_add_event_record_node(graph, wait, events[1]);
  cu::graph_event_wait_node_set_event(wait, events[1]);
  cu::graph_event_record_node_set_event(record, events[0]);
  EXPECT_EQ(cu::graph_event_wait_node_get_event(wait), events[1].get());
  EXPECT_EQ(cu::graph_event_record_node_get_event(record), events[0].get());
  const auto exec = cu::graph_instantiate_with_flags(graph);
  cu::graph_exec_event_wait_node_set_event(exec, wait, events[2]);
  cu::graph_exec_event_record_node_set_event(exec, record, events[3]);
  Gate gate(other);
  cu::event_record(events[2], other);
  cu::graph_launch(exec, stream);
  EXPECT_FALSE(cu::event_query(events[3]));
  gate.open();
  cu::event_synchronize(events[3]);
}

TEST_F(GraphNodes, WriteValues) {
  std::array writes{write_operation(data, 1), write_operation(data, 2), write_operation(data, 3)};
  const auto node = cu::graph_add_batch_mem_op_node(graph, {}, {context, 1, writes.data()});
  cu::graph_batch_mem_op_node_set_params(node, {context, 1, &writes[1]});
  EXPECT_EQ(cu::graph_batch_mem_op_node_get_params(node).param_array->write_value.value, 2U);
  const auto exec = cu::graph_instantiate_with_flags(graph);
  EXPECT_EQ(run(exec)[0], 2);
  cu::graph_exec_batch_mem_op_node_set_params(exec, node, {context, 1, &writes[2]});
  EXPECT_EQ(run(exec)[0], 3);
}

TEST_F(GraphNodes, AllocateAndFree) {
  using cu::GraphMemAttribute;
  cu::MemAllocNodeParams request{.pool_props = {.alloc_type = cu::MemAllocationType::pinned,
                                                .location = {cu::MemLocationType::device, 0}},
                                 .bytesize = 4};
  const auto allocate = cu::graph_add_mem_alloc_node(graph, {}, request);
  const auto set = cu::graph_add_memset_node(graph, allocate, setting(9).set_dst(request.dptr), context);
  const auto copy =
      cu::graph_add_memcpy_node(graph, set, copying(0, 1).set_src_device(request.dptr), context);
  const auto release = cu::graph_add_mem_free_node(graph, copy, request.dptr);
  EXPECT_EQ(cu::graph_mem_alloc_node_get_params(allocate).dptr, request.dptr);
  EXPECT_EQ(cu::graph_mem_free_node_get_params(release), request.dptr);
  EXPECT_EQ(run(graph), (Ints{0, 9}));
  EXPECT_GT(cu::device_get_graph_mem_attribute<GraphMemAttribute::reserved_mem_high>(device), 0U);
  graph.reset();
  cu::device_graph_mem_trim(device);
  cu::device_set_graph_mem_attribute<GraphMemAttribute::reserved_mem_high>(device, 0);
  EXPECT_EQ(cu::device_get_graph_mem_attribute<GraphMemAttribute::reserved_mem_high>(device), 0U);
}

TEST_F(GraphNodes, OfAnyKindShareOneInterface) {
  const auto fill = [&](unsigned value) {
    return cu::GraphNodeParams{.type = cu::GraphNodeType::memset,
                               .params = {.memset = {data, 0, value, 4, 2, 1, context}}};
  };
  auto parameters = fill(1);
  const auto node = cu::graph_add_node_v2(graph, {}, {}, parameters);
  cu::graph_node_set_params(node, fill(2));
  const auto exec = cu::graph_instantiate_with_flags(graph);
  EXPECT_EQ(run(exec), (Ints{2, 2}));
  cu::graph_exec_node_set_params(exec, node, fill(3));
  EXPECT_EQ(run(exec), (Ints{3, 3}));
}

TEST_F(GraphNodes, TakeTheBranchThatTheirConditionSelects) {
  const auto condition =
      cu::graph_conditional_handle_create(graph, context, 1, cu::GraphConditionalFlags::assign_default);
  cu::GraphNodeParams parameters{
      .type = cu::GraphNodeType::conditional,
      .params = {.conditional = {condition, cu::GraphConditionalNodeType::if_, 2, nullptr, context}}};
  cu::graph_add_node(graph, {}, parameters);
  cu::graph_add_kernel_node(parameters.params.conditional.graph_out[0], {}, adding(1));
  cu::graph_add_kernel_node(parameters.params.conditional.graph_out[1], {}, adding(10));
  EXPECT_EQ(run(graph)[0], 1);
}

}  // namespace
}  // namespace yoke::test
