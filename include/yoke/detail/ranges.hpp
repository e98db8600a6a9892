// What the parameter types need to know of ranges, without the weight of <ranges>.
#pragma once

#include <span>
#include <type_traits>
#include <utility>

namespace yoke::detail {

template <class R>
concept HasDataAndSize = requires(R& range) {
  std::ranges::data(range);
  std::ranges::size(range);
};

/// A contiguous range's element, const if the range only reads.
template <HasDataAndSize R>
using DataElement = std::remove_pointer_t<decltype(std::ranges::data(std::declval<R&>()))>;

/// Whether R only points at its elements, as a span does.
template <class R>
concept PointsAtElements = std::ranges::enable_borrowed_range<std::remove_cvref_t<R>>;

}  // namespace yoke::detail
