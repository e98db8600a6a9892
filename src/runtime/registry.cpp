#include "runtime/registry.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include <yoke/error.hpp>

#include "core/immortal.hpp"
#include "core/os.hpp"
#include "runtime/access.hpp"
#include "runtime/device_state.hpp"
#include "runtime/exit.hpp"

namespace yoke {
namespace detail {
namespace {

struct Listing {
  std::vector<Device> devices;
  std::vector<std::string> problems;
};

/// One backend's devices. They are never destroyed: opening a context is slow, and at exit the driver may
/// already be gone.
class Catalogue {
 public:
  Listing list(Backend backend) {
    // The lock may have been held when the process was forked.
    if (const unsigned first = first_generation_.load(); first != never && first != os::fork_generation()) {
      return {
          {},
          {to_string(backend) + " was used before this process was forked, and a driver does not survive a " +
           "fork; fork before the first use of yoke, or start the child with exec"}};
    }
    first_generation_.store(os::fork_generation());

    const std::lock_guard lock(mutex_);
    if (states_.empty() || std::find(states_.begin(), states_.end(), nullptr) != states_.end())
      survey(backend);
    Listing listing{{}, problems_};
    for (const auto& state : states_) {
      // A pointer that owns nothing, so that copying a handle costs no atomic operation.
      if (state) listing.devices.push_back(Access::handle({std::shared_ptr<void>(), state.get()}));
    }
    return listing;
  }

 private:
  static constexpr unsigned never = ~0U;

  /// Adds the devices that are not there yet: a failure may pass.
  void survey(Backend backend) {
    backend::Survey found;
    try {
      found = backend == Backend::cuda ? cuda::survey() : opencl::survey();
    } catch (const Error& error) {
      found.problems = {error.what()};
    }
    problems_ = std::move(found.problems);
    if (states_.empty()) states_.resize(found.devices.size());
    if (states_.size() != found.devices.size()) return;
    for (std::size_t i = 0; i < states_.size(); ++i) {
      if (states_[i] || !found.devices[i]) continue;
      states_[i] = std::make_unique<DeviceState>(std::move(found.devices[i]),
                                                 to_string(backend) + ":" + std::to_string(i));
      if (states_[i]->properties().kind == DeviceKind::cpu) finish_before_exit(*states_[i]);
    }
  }

  std::atomic<unsigned> first_generation_{never};
  std::mutex mutex_;
  std::vector<std::unique_ptr<DeviceState>> states_;
  std::vector<std::string> problems_;
};

Listing listing_of(Backend backend) {
  return immortal<std::array<Catalogue, 2>>()[static_cast<std::size_t>(backend)].list(backend);
}

template <class T>
std::vector<T> concatenated(std::vector<T> first, const std::vector<T>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

struct BorrowedDevices {
  std::mutex mutex;
  std::map<std::pair<const void*, const void*>, std::weak_ptr<DeviceState>> states;
};

}  // namespace

Device borrowed_device(const Device& listed, const void* context, const void* member,
                       FunctionRef<std::unique_ptr<backend::Device>()> make) {
  auto& borrowed = immortal<BorrowedDevices>();
  const std::lock_guard lock(borrowed.mutex);
  std::erase_if(borrowed.states, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<DeviceState>& known = borrowed.states[{context, member}];
  std::shared_ptr<DeviceState> state = known.lock();
  if (!state) {
    state.reset(new DeviceState(make(), listed.id(), true), [](DeviceState* device) {
      if (!device->inherited()) delete device;
    });
    known = state;
  }
  return Access::handle(std::move(state));
}

}  // namespace detail

std::vector<Device> devices(Backend backend) { return detail::listing_of(backend).devices; }

std::vector<Device> devices() {
  std::vector<Device> first = devices(Backend::cuda);
  return detail::concatenated(std::move(first), devices(Backend::opencl));
}

std::vector<std::string> device_problems(Backend backend) { return detail::listing_of(backend).problems; }

std::vector<std::string> device_problems() {
  std::vector<std::string> first = device_problems(Backend::cuda);
  return detail::concatenated(std::move(first), device_problems(Backend::opencl));
}

}  // namespace yoke
