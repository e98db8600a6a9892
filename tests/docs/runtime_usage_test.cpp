// The runtime in the several spellings that a user may try, with <yoke/yoke.hpp> alone.

#include <array>
#include <numeric>
#include <sstream>
#include <valarray>
#include <vector>

#include <gtest/gtest.h>

#include <yoke/yoke.hpp>

#include "support/support.hpp"

namespace {

using Floats = std::vector<float>;
using yoke::ErrorKind;
using yoke::test::throws;

const char* const saxpy_source = R"(
#include <yoke/kernel.h>
KERNEL void saxpy(float a, GLOBAL const float* x, GLOBAL float* y, uint n) {
  size_t i = get_global_id(0);
  if (i < n) y[i] += a * x[i];
})";

TEST(KernelUsage, SaxpyRunsInEachFormOfLaunch) {
  const Floats host_x{1, 2, 3};
  const float host_y[]{10, 20, 30};
  const int n = 3;

  yoke::Device device = yoke::select_device();
  yoke::Queue queue(device);
  yoke::Kernel saxpy = yoke::compile(device, saxpy_source).kernel("saxpy");

  yoke::Buffer<float> x = queue.upload(host_x);
  yoke::Buffer<float> y = queue.upload(host_y);
  queue.launch(yoke::cover(n), saxpy, 2.0F, x, y, n);
  std::vector<float> result = queue.download(y);
  EXPECT_EQ(result, (Floats{12, 24, 36}));

  queue.launch(yoke::cover(n), saxpy, {1.0F, x, y, n});
  EXPECT_EQ(queue.download(y), (Floats{13, 26, 39}));

  EXPECT_TRUE(throws(
      ErrorKind::invalid_argument,
      {"saxpy(float, const float*, float*, unsigned): argument 1 is double, but the kernel takes float"},
      [&] { queue.launch(yoke::cover(n), saxpy, 2.0, x, y, n); }));
}

TEST(RuntimeUsage, CountsMayBeEnumConstantsOrAnArray) {
  enum { rows = 2, columns = 3, negative = -1 };
  const yoke::Queue queue(yoke::select_device());
  const yoke::Buffer<float> line = queue.alloc<float>(columns);
  EXPECT_EQ(line.size(), 3U);
  EXPECT_EQ(yoke::Extents(rows, columns), yoke::Extents(2, 3));
  EXPECT_EQ(line.view(std::array{1, 3}).extents(), yoke::Extents(1, 3));
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"-1"}, [] { yoke::cover(negative); }));
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"-3"}, [&] { (void)line.view(std::array{1, -3}); }));
}

TEST(RuntimeUsage, StridesAreARange) {
  Floats host(24);
  const yoke::Extents strides = yoke::view(host, {2, 3, 4}).strides();
  EXPECT_EQ(strides.size(), 3U);
  EXPECT_EQ(std::vector(strides.begin(), strides.end()), (std::vector<std::size_t>{12, 4, 1}));
}

TEST(RuntimeUsage, ValuesPrintOnAStream) {
  std::ostringstream out;
  out << yoke::Extents(480, 640) << ' ' << ErrorKind::out_of_memory << ' ' << yoke::Signature{.name = "step"};
  EXPECT_EQ(out.str(), "{480, 640} out_of_memory step()");
}

TEST(RuntimeUsage, AHostRangeNeedsNoDataMember) {
  const yoke::Queue queue(yoke::select_device());
  EXPECT_EQ(queue.download(queue.upload(std::valarray<float>{1, 2, 3})), (Floats{1, 2, 3}));
}

TEST(RuntimeUsage, AHostBufferCanBeViewedAsAnyHostRange) {
  const yoke::Queue queue(yoke::select_device());
  const yoke::HostBuffer<float> pinned = queue.alloc_host<float>(6);
  std::iota(pinned.begin(), pinned.end(), 0.0F);
  const yoke::HostView<float> matrix = yoke::view(pinned, {2, 3});
  EXPECT_EQ(queue.download(queue.upload(matrix.window({0, 1}, {2, 1}))), (Floats{1, 4}));
}

TEST(RuntimeUsage, AGraphMayBeDeclaredBeforeItIsCaptured) {
  const yoke::Queue queue(yoke::select_device());
  const yoke::Buffer<float> x = queue.zeros<float>(2);
  yoke::Graph graph;
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"empty", "capture"}, [&] { queue.launch(graph); }));
  graph = queue.capture([&] { queue.fill(x, 7); });
  queue.launch(graph);
  EXPECT_EQ(queue.download(x), (Floats{7, 7}));
}

TEST(RuntimeUsage, PtxMayBeACString) {
  const char* const ptx = ".version 7.0\n.target sm_50\n.address_size 64\n.visible .entry step() { ret; }\n";
  EXPECT_EQ(yoke::inspect_binary(ptx).at(0).name, "step");
}

}  // namespace
