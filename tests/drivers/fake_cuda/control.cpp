#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "drivers/fake_cuda/stream.hpp"
#include "drivers/ledger.hpp"

namespace yoke::test::fake {
namespace {

class Control final : public Ledger<FakeCudaControl> {
 public:
  Control() {
    const char* text = std::getenv("YOKE_FAKE_CUDA");
    for (std::string_view rest = text != nullptr ? text : ""; !rest.empty();) {
      const std::string item(rest.substr(0, rest.find(',')));
      rest.remove_prefix(std::min(rest.size(), item.size() + 1));
      const std::size_t equals = item.find('=');
      apply(item.substr(0, equals), std::strtoull(item.c_str() + equals + 1, nullptr, 10));
    }
  }

  void reset() override {
    Ledger::reset();
    const std::lock_guard lock(driver().mutex);
    driver().settings = {};
    driver().abandoned.clear();
    driver().kernels.clear();
    driver().launches = 0;
  }

  std::map<std::string, std::int64_t> live_handles() override {
    const std::lock_guard lock(driver().mutex);
    std::map<std::string, std::int64_t> live = driver().abandoned;
    for (const auto& [handle, object] : driver().objects) {
      if (object->kind != nullptr) ++live[object->kind];
    }
    for (const auto& primary : driver().primaries) {
      if (primary && primary->references > 0) live["primary context"] += primary->references;
    }
    return live;
  }

  void set_device_count(int count) override { set(&Settings::devices, std::min(count, max_devices)); }
  void set_version(int version) override { set(&Settings::version, version); }
  void set_compute_capability(int sm) override { set(&Settings::sm, sm); }
  void set_peer_access(bool possible) override { set(&Settings::peers, possible); }
  void set_stub(bool on) override { set(&Settings::stub, on); }
  void set_fault(int status) override { set(&Settings::fault, static_cast<CUresult>(status)); }
  void set_capacity_bytes(std::uint64_t bytes) override { set(&Settings::capacity_bytes, bytes); }
  void set_paused(bool paused) override { set(&Settings::paused, paused); }

  std::uint64_t used_bytes(int device) override { return read(driver().used_bytes[device]); }
  std::uint64_t pinned_bytes() override { return read(driver().pinned_bytes); }
  std::uint64_t launches() override { return read(driver().launches); }
  FakeLaunch last_launch() override { return read(driver().last_launch); }

  std::size_t pending_work() override {
    const std::lock_guard lock(driver().mutex);
    return count_pending();
  }

  void set_kernel(std::string_view name, std::function<void(const FakeLaunch&)> body) override {
    const std::lock_guard lock(driver().mutex);
    driver().kernels[std::string(name)] = std::move(body);
  }

 private:
  template <class T>
  static void set(T Settings::*field, T value) {
    const std::lock_guard lock(driver().mutex);
    driver().settings.*field = value;
  }

  template <class T>
  static T read(const T& value) {
    const std::lock_guard lock(driver().mutex);
    return value;
  }

  void apply(const std::string& key, std::uint64_t value) {
    const int number = static_cast<int>(value);
    if (key == "devices") return set_device_count(number);
    if (key == "version") return set_version(number);
    if (key == "sm") return set_compute_capability(number);
    if (key == "peers") return set_peer_access(value != 0);
    if (key == "stub") return set_stub(value != 0);
    if (key == "fault") return set_fault(number);
    if (key == "capacity") return set_capacity_bytes(value);
    if (key == "fail") return fail_call(value, 0, {});
    std::fprintf(stderr, "YOKE_FAKE_CUDA has no key '%s'\n", key.c_str());
    std::abort();
  }
};

Control& control() {
  static auto* const instance = new Control;
  return *instance;
}

}  // namespace

CUresult count_call(const char* function) {
  const std::optional<int> status = control().enter(function);
  if (!status) return CUDA_SUCCESS;
  return *status != 0 ? static_cast<CUresult>(*status) : CUDA_ERROR_OPERATING_SYSTEM;
}

void note_misuse(const std::string& what) { control().note_misuse(this_thread().function + (" " + what)); }

}  // namespace yoke::test::fake

extern "C" __attribute__((visibility("default"))) yoke::test::FakeCudaControl* fake_cuda_control() {
  return &fake::control();
}
