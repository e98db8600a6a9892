#pragma once

#include <cstdint>
#include <cstdio>
#include <mutex>
#include <string>
#include <string_view>

namespace yoke::trace {

/// Appends `text` as a JSON string. Bytes that are not UTF-8 become U+FFFD.
void append_json_string(std::string& json, std::string_view text);

/// Appends a time as microseconds with three decimals, whatever the locale.
void append_microseconds(std::string& text, std::int64_t ns);

/// Streams events to a file in the Chrome trace format. The file is whole JSON after every write, so a
/// process that dies loses only its last events. Thread-safe.
class TraceFile {
 public:
  /// Throws if the file cannot be created.
  explicit TraceFile(std::string path);
  TraceFile(const TraceFile&) = delete;
  TraceFile& operator=(const TraceFile&) = delete;
  ~TraceFile();

  /// `event` is one JSON object.
  void add(std::string_view event);

  /// Writes what is held, and from now on each event at once: destructors still make calls after atexit.
  void stop_buffering();

 private:
  void write_held(std::unique_lock<std::mutex>& lock);

  std::string path_;
  std::FILE* file_;
  std::mutex mutex_;
  std::string held_ = R"({"displayTimeUnit":"ns","traceEvents":[)";
  std::int64_t written_at_ns_ = 0;
  bool empty_ = true;
  bool buffering_ = true;
  bool failed_ = false;
};

}  // namespace yoke::trace
