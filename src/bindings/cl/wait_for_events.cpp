#include <yoke/cl.hpp>

namespace yoke::cl {

// PoCL ends the process in clEnqueueWaitForEvents, so it is called only where nothing has replaced it.
void enqueue_wait_for_events(CommandQueue command_queue, List<Event> event_list) {
  constexpr Api api = Api::enqueue_wait_for_events;
  detail::require(api);
  // To a barrier, an empty list would mean every earlier command.
  if (event_list.empty()) detail::fail(api, Result::invalid_value);
  Device device = get_command_queue_info<CommandQueueInfo::device>(command_queue);
  if (version(get_device_info<DeviceInfo::platform>(device)) >= Version{1, 2}) {
    return enqueue_barrier_with_wait_list(command_queue, event_list);
  }
  const auto count = static_cast<std::uint32_t>(event_list.size());
  detail::check(api, raw::enqueue_wait_for_events(command_queue, count, event_list.data()));
}

}  // namespace yoke::cl
