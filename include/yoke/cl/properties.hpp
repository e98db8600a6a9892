#pragma once

#include <yoke/cl/values.hpp>
#include <yoke/property_list.hpp>

namespace yoke::cl {

/// `ContextProperties().set<ContextProperty::platform>(platform)`, and likewise for the others.
using ContextProperties = PropertyList<ContextProperty>;
using QueueProperties = PropertyList<QueueProperty>;
using SamplerProperties = PropertyList<SamplerProperty>;
using MemProperties = PropertyList<MemProperty>;
using DevicePartitionProperties = PropertyList<DevicePartitionProperty>;

}  // namespace yoke::cl
