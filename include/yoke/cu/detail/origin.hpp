#pragma once

#include <memory>

#include <yoke/cu/handles.hpp>
#include <yoke/export.hpp>

namespace yoke::cu::detail {

/// The context that a handle was made in, and what keeps that context alive, if anything does.
struct Origin {
  Context context = nullptr;
  std::shared_ptr<void> keeper;
};

/// Sets the calling thread's origin and gives the one before; either may be null. While it is set, each Owned
/// that the thread creates in its context shares its keeper.
YOKE_API const Origin* exchange_origin(const Origin* origin) noexcept;

}  // namespace yoke::cu::detail
