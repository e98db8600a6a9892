#include <yoke/cu/detail/origin.hpp>

#include <utility>

#include <yoke/cu/context.hpp>
#include <yoke/cu/raw/context.hpp>

#include "bindings/cu/support.hpp"

namespace yoke::cu::detail {
namespace {

thread_local const Origin* thread_origin = nullptr;

Context current_context_or_null() noexcept {
  Context context = nullptr;
  return raw::ctx_get_current(&context) == Result::success ? context : nullptr;
}

}  // namespace

const Origin* exchange_origin(const Origin* origin) noexcept { return std::exchange(thread_origin, origin); }

Origin current_origin() noexcept {
  Context context = current_context_or_null();
  if (thread_origin != nullptr && (context == nullptr || context == thread_origin->context))
    return *thread_origin;
  return {context, nullptr};
}

OriginScope::OriginScope(const Origin& origin) noexcept
    : pushed_(origin.context != nullptr && origin.context != current_context_or_null() &&
              raw::ctx_push_current(origin.context) == Result::success) {}

OriginScope::~OriginScope() {
  try {
    if (pushed_) ctx_pop_current();
  } catch (...) {
    yoke::detail::report_failed_release();
  }
}

}  // namespace yoke::cu::detail
