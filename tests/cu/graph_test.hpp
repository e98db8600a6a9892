#pragma once

#include <deque>

#include "cu/cuda_test.hpp"

namespace yoke::test {

/// An empty graph, and two zeroed ints for its nodes to work on.
class Graphs : public Cuda {
 protected:
  void SetUp() override {
    Cuda::SetUp();
    graph = cu::graph_create();
    data = upload({0, 0});
  }

  void TearDown() override {
    graph.reset();
    data.reset();
    Cuda::TearDown();
  }

  /// A launch that adds to the first int.
  template <class Params = cu::KernelNodeParams>
  Params adding(int amount) {
    return {
        kernel("add"), 1, 1, 1, 1, 1, 1, 0, arguments_.emplace_back(cu::pack_arguments(data, amount)).data()};
  }

  cu::MemsetNodeParams setting(unsigned value) const { return {data, 0, value, 4, 1, 1}; }

  cu::Memcpy3D copying(std::size_t from, std::size_t to) const {
    return cu::Memcpy3D{.width_in_bytes = 4, .height = 1, .depth = 1}
        .set_src_device(data.get() + 4 * from)
        .set_dst_device(data.get() + 4 * to);
  }

  Ints run(cu::GraphExec exec) const {
    cu::graph_launch(exec, stream);
    return download(data, 2);
  }

  Ints run(cu::Graph source) const {
    const auto exec = cu::graph_instantiate_with_flags(source);
    return run(exec.get());
  }

  Owned<cu::Graph> graph;
  Owned<cu::DevicePtr> data;

 private:
  std::deque<cu::PackedArguments> arguments_;
};

class RealGraphs : public Graphs {
 protected:
  void SetUp() override {
    Graphs::SetUp();
    if (fake != nullptr) GTEST_SKIP() << "the fake driver does not implement these functions";
  }
};

using Nodes = std::vector<cu::GraphNode>;

}  // namespace yoke::test
