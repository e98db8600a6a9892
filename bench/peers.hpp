#pragma once

#include <functional>

// Each sets up saxpy on the first OpenCL device, and gives a function that launches it so many times.
namespace yoke::bench {

std::function<void(int)> launcher_of_opencl_hpp(unsigned elements);
std::function<void(int)> launcher_of_boost_compute(unsigned elements);

}  // namespace yoke::bench
