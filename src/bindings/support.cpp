#include "bindings/support.hpp"

#include <algorithm>

namespace yoke::detail {

void report_failed_release() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    // After a device's fault, at exit and in a forked child, every release fails, and none matters.
    if (error.kind() != ErrorKind::device_lost && error.kind() != ErrorKind::unavailable) report(error);
  } catch (...) {
    report_current_exception("destroying a handle");
  }
}

void refuse_call(const char* call, const std::string& problem) {
  throw Error(ErrorKind::invalid_argument, std::string(call) + ": " + problem, 0, call);
}

void refuse_length(const char* call, NamedLength given, NamedLength leader, std::size_t shorter_by) {
  const std::string rule = shorter_by == 0 ? "the same" : "shorter by " + std::to_string(shorter_by);
  refuse_call(call, std::string(given.name) + " has length " + std::to_string(given.length) + " and " +
                        leader.name + " has length " + std::to_string(leader.length) + ", but it must be " +
                        rule);
}

void throw_explained(const Error& error, std::string_view log) {
  std::string message = error.what();
  if (!log.empty()) message.append("\n").append(log);
  throw Error(error.kind(), message, error.code(), error.call());
}

void cut_at_nul(std::string& text) { text.resize(std::min(text.size(), text.find('\0'))); }

CStringArray::CStringArray(List<std::string_view> strings) : strings_(strings.begin(), strings.end()) {
  pointers_.reserve(strings_.size());
  for (const std::string& text : strings_) pointers_.push_back(text.c_str());
}

void PropertyWords::set(std::uint64_t key, std::vector<std::uint64_t> value) {
  std::erase_if(entries_, [key](const Entry& entry) { return entry.key == key; });
  entries_.push_back({key, std::move(value)});
}

const PropertyWords::Entry* PropertyWords::find(std::uint64_t key) const noexcept {
  const auto entry = std::ranges::find(entries_, key, &Entry::key);
  return entry == entries_.end() ? nullptr : &*entry;
}

TerminatedList::TerminatedList(const PropertyWords& properties) {
  for (const PropertyWords::Entry& entry : properties.entries()) {
    words_.push_back(entry.key);
    words_.insert(words_.end(), entry.value.begin(), entry.value.end());
  }
  if (!words_.empty()) words_.push_back(0);
}

}  // namespace yoke::detail
