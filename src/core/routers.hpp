#pragma once

#include "core/dispatch.hpp"

namespace yoke::detail {

/// OpenCL's loader forwards to a driver's table unchecked, and exports few extension functions. This finds
/// the platform of a call's objects, refuses what that platform lacks, and gets extension functions from it.
Route route_opencl(Library& library, const reflection::FunctionInfo& function, const void* const* arguments);

}  // namespace yoke::detail
