// What the annotations under api/nccl call.
#pragma once

#include "bindings/support.hpp"

namespace yoke::nccl::detail {

/// Count this thread's open groups, which NCCL does not tell.
void enter_group() noexcept;
void leave_group() noexcept;

}  // namespace yoke::nccl::detail
