#pragma once

#include "drivers/fake_cuda/stream.hpp"

namespace yoke::test::fake {

struct Node : Object {
  Operation operation;
  std::vector<CUgraphNode> dependencies;
};

/// A node can depend only on earlier ones, so the order of `nodes` is one in which they can run.
struct Graph : Object {
  void close() override {
    for (const auto& node : nodes) remove_object(node->handle);
  }

  std::vector<std::shared_ptr<Node>> nodes;
};

CUgraphNode add_node(Graph& graph, Operation operation, std::vector<CUgraphNode> dependencies);

/// A whole graph as one operation.
Operation child_operation(const Graph& graph);

/// The first fields of the two layouts are the same.
inline CUDA_KERNEL_NODE_PARAMS_v1 first_layout(const CUDA_KERNEL_NODE_PARAMS* parameters) {
  CUDA_KERNEL_NODE_PARAMS_v1 result;
  std::memcpy(&result, &at(parameters), sizeof(result));
  return result;
}

}  // namespace yoke::test::fake
