#pragma once

namespace yoke::detail {

// The texts of files that the build puts into the library (see cmake/BuiltinHeaders.cmake).
extern const char* const embedded_kernel_h;
extern const char* const embedded_probe_cuh;
extern const char* const embedded_stdint_cuh;

}  // namespace yoke::detail
