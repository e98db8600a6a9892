#pragma once

// cuda.h as a driver sees it: every ABI under its exported name, so the compiler checks each definition.
#define __CUDA_API_VERSION_INTERNAL  // NOLINT(bugprone-reserved-identifier)
#define CUDA_ENABLE_DEPRECATED
#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop
