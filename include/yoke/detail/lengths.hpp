#pragma once

#include <cstddef>

#include <yoke/export.hpp>

namespace yoke::detail {

struct NamedLength {
  const char* name;
  std::size_t length;
};

[[noreturn]] YOKE_API void refuse_length(const char* call, NamedLength given, NamedLength leader,
                                         std::size_t shorter_by);

/// For two ranges that share one C count.
inline void check_length(const char* call, NamedLength given, NamedLength leader,
                         std::size_t shorter_by = 0) {
  if (given.length + shorter_by != leader.length) refuse_length(call, given, leader, shorter_by);
}

}  // namespace yoke::detail
