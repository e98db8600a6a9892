#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace yoke::test {

/// The part of a `DriverControl` that both drivers share: counts, the call to fail, and misuses.
template <class Control>
class Ledger : public Control {
 public:
  /// Counts a call of a function, named by a literal. Gives the status to fail it with, if it is the one.
  std::optional<int> enter(const char* function) {
    const std::lock_guard lock(mutex_);
    ++counts_[function];
    if (countdown_ == 0 || !matches(function, only_) || --countdown_ != 0) return std::nullopt;
    failed_ = plain_name(function);
    return status_;
  }

  void note_misuse(std::string what) {
    const std::lock_guard lock(mutex_);
    if (misuses_.size() < 1000) misuses_.push_back(std::move(what));
  }

  void reset() override {
    const std::lock_guard lock(mutex_);
    counts_.clear();
    misuses_.clear();
    failed_.clear();
    countdown_ = 0;
  }

  void fail_call(std::uint64_t nth, int status, std::string_view function) override {
    const std::lock_guard lock(mutex_);
    countdown_ = nth;
    status_ = status;
    only_ = function;
    if (nth != 0) failed_.clear();
  }

  std::string failed_call() override {
    const std::lock_guard lock(mutex_);
    return failed_;
  }

  std::uint64_t calls(std::string_view function) override {
    const std::lock_guard lock(mutex_);
    std::uint64_t total = 0;
    for (const auto& [name, count] : counts_) total += matches(name, function) ? count : 0;
    return total;
  }

  std::vector<std::string> misuses() override {
    const std::lock_guard lock(mutex_);
    return misuses_;
  }

 protected:
  ~Ledger() = default;

 private:
  static std::string_view plain_name(std::string_view symbol) { return symbol.substr(0, symbol.find('_')); }

  static bool matches(std::string_view symbol, std::string_view wanted) {
    return wanted.empty() || symbol == wanted || plain_name(symbol) == wanted;
  }

  std::mutex mutex_;
  std::unordered_map<const char*, std::uint64_t> counts_;
  std::vector<std::string> misuses_;
  std::uint64_t countdown_ = 0;
  int status_ = 0;
  std::string only_;
  std::string failed_;
};

}  // namespace yoke::test
