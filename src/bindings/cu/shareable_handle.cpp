#include <yoke/cu/shareable_handle.hpp>

#include <yoke/cu/methods.hpp>
#include <yoke/cu/raw.hpp>

#include "bindings/cu/support.hpp"

namespace yoke::cu {
namespace {

void* place_for_export(ShareableHandle& handle, Flags<MemAllocationHandleType> type) noexcept {
  if (type.has(MemAllocationHandleType::fabric)) return &handle.fabric;
  if (type == MemAllocationHandleType::posix_file_descriptor) return &handle.fd;
  return static_cast<void*>(&handle.win32);
}

}  // namespace

void* detail::imported(const ShareableHandle& handle, Flags<MemAllocationHandleType> type) noexcept {
  if (type == MemAllocationHandleType::fabric) return const_cast<MemFabricHandle*>(&handle.fabric);
  if (type == MemAllocationHandleType::posix_file_descriptor)
    return std::bit_cast<void*>(std::intptr_t{handle.fd});
  return handle.win32;
}

ShareableHandle mem_export_to_shareable_handle(MemGenericAllocationHandle handle,
                                               Flags<MemAllocationHandleType> handle_type,
                                               unsigned long long flags) {
  ShareableHandle shared;
  detail::check(
      Api::mem_export_to_shareable_handle,
      raw::mem_export_to_shareable_handle(place_for_export(shared, handle_type), handle, handle_type, flags));
  return shared;
}

ShareableHandle mem_pool_export_to_shareable_handle(MemoryPool pool,
                                                    Flags<MemAllocationHandleType> handle_type,
                                                    unsigned long long flags) {
  ShareableHandle shared;
  detail::check(Api::mem_pool_export_to_shareable_handle,
                raw::mem_pool_export_to_shareable_handle(place_for_export(shared, handle_type), pool,
                                                         handle_type, flags));
  return shared;
}

ShareableHandle mem_get_handle_for_address_range(DevicePtr dptr, std::size_t size,
                                                 MemRangeHandleType handle_type, Flags<MemRangeFlags> flags) {
  ShareableHandle shared;
  detail::check(Api::mem_get_handle_for_address_range,
                raw::mem_get_handle_for_address_range(&shared.fd, dptr, size, handle_type, flags));
  return shared;
}

}  // namespace yoke::cu
