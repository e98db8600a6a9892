#include "peers.hpp"

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>
#include <boost/compute/buffer.hpp>
#include <boost/compute/command_queue.hpp>
#include <boost/compute/system.hpp>

#include "saxpy.hpp"

namespace yoke::bench {

std::function<void(int)> launcher_of_opencl_hpp(unsigned elements) {
  const ::cl::Context context(CL_DEVICE_TYPE_ALL);
  const ::cl::Program program(context, saxpy_opencl, true);
  ::cl::KernelFunctor<float, ::cl::Buffer, ::cl::Buffer, unsigned> saxpy(program, "saxpy");
  return [saxpy, elements, queue = ::cl::CommandQueue(context),
          x = ::cl::Buffer(context, CL_MEM_READ_WRITE, elements * sizeof(float)),
          y = ::cl::Buffer(context, CL_MEM_READ_WRITE, elements * sizeof(float))](int count) mutable {
    for (int i = 0; i < count; ++i)
      saxpy(::cl::EnqueueArgs(queue, ::cl::NDRange(elements)), 2.0F, x, y, elements);
    queue.finish();
  };
}

std::function<void(int)> launcher_of_boost_compute(unsigned elements) {
  namespace compute = boost::compute;
  const compute::device device = compute::system::default_device();
  const compute::context context(device);
  return [elements, saxpy = compute::program::build_with_source(saxpy_opencl, context).create_kernel("saxpy"),
          queue = compute::command_queue(context, device),
          x = compute::buffer(context, elements * sizeof(float)),
          y = compute::buffer(context, elements * sizeof(float))](int count) mutable {
    for (int i = 0; i < count; ++i) {
      saxpy.set_args(2.0F, x, y, elements);
      queue.enqueue_1d_range_kernel(saxpy, 0, elements, 0);
    }
    queue.finish();
  };
}

}  // namespace yoke::bench
