#pragma once

#include <yoke/cu/values.hpp>

namespace yoke::cu {

/// An entry for a LaunchConfig's attributes: `launch_attribute<LaunchAttributeId::cluster_dimension>({2, 1,
/// 1})`.
template <LaunchAttributeId Key>
LaunchAttribute launch_attribute(const ValueOf<Key>& value) noexcept {
  LaunchAttribute attribute{};
  attribute.id = Key;
  attribute.value = yoke::detail::convert_value<LaunchAttributeValue>(value);
  return attribute;
}

}  // namespace yoke::cu
