#pragma once

#include <yoke/cl/handles.hpp>
#include <yoke/export.hpp>
#include <yoke/owned.hpp>

namespace yoke::cl::detail {

/// Takes over the event of a command. Out of line, so that an enqueue that asks for none stays small.
YOKE_API void hand_over(Event event, Owned<Event>& owner);

}  // namespace yoke::cl::detail
