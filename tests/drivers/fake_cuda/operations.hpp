#pragma once

#include "drivers/fake_cuda/stream.hpp"

// Operations that both streams and graphs take. Each is checked here, and does its work later.
namespace yoke::test::fake {

Operation copy_operation(const CUDA_MEMCPY3D& copy);
Operation fill_operation(const CUDA_MEMSET_NODE_PARAMS& fill);
Operation kernel_operation(const CUDA_KERNEL_NODE_PARAMS_v1& kernel);

}  // namespace yoke::test::fake
