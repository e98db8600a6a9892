// One of three programs that do the same, and whose compile times are compared.

#include <cstdio>
#include <vector>

#define CL_TARGET_OPENCL_VERSION 300
#include <boost/compute/container/vector.hpp>
#include <boost/compute/core.hpp>

#include "../saxpy.hpp"

int main() try {
  namespace compute = boost::compute;
  const unsigned n = 1024;
  compute::command_queue& queue = compute::system::default_queue();
  compute::kernel saxpy = compute::program::build_with_source(yoke::bench::saxpy_opencl, queue.get_context())
                              .create_kernel("saxpy");
  const std::vector<float> host_x(n, 1);
  std::vector<float> host_y(n, 2);
  const compute::vector<float> x(host_x.begin(), host_x.end(), queue);
  const compute::vector<float> y(host_y.begin(), host_y.end(), queue);
  saxpy.set_args(2.0F, x, y, n);
  queue.enqueue_1d_range_kernel(saxpy, 0, n, 0);
  compute::copy(y.begin(), y.end(), host_y.begin(), queue);
  std::printf("%g\n", host_y.front());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
