#include "core/trace_file.hpp"

#include <cerrno>
#include <cstring>

#include <yoke/error.hpp>

#include "core/os.hpp"
#include "core/trace.hpp"

namespace yoke::trace {
namespace {

constexpr std::size_t most_held_bytes = 64 << 10;
constexpr std::int64_t longest_hold_ns = 100'000'000;
constexpr std::string_view trace_ending = "\n]}\n";

// The length of the well-formed UTF-8 sequence of two or more bytes that starts `text`, or 0.
std::size_t utf8_sequence_bytes(std::string_view text) {
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  const std::size_t length = byte(0) >= 0xf0 ? 4 : byte(0) >= 0xe0 ? 3 : 2;
  if (byte(0) < 0xc2 || byte(0) > 0xf4 || text.size() < length) return 0;
  unsigned code = byte(0) & (0x7fU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if ((byte(i) & 0xc0) != 0x80) return 0;
    code = code << 6 | (byte(i) & 0x3fU);
  }
  const unsigned lowest = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
  const bool surrogate = code >= 0xd800 && code < 0xe000;
  return code >= lowest && code <= 0x10ffff && !surrogate ? length : 0;
}

Error trace_file_error(const std::string& path) {
  return {ErrorKind::invalid_argument, "YOKE_TRACE: cannot write " + path + ": " + std::strerror(errno) +
                                           ". The program goes on untraced."};
}

}  // namespace

void append_json_string(std::string& json, std::string_view text) {
  json += '"';
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text.front());
    const std::size_t length = byte < 0x80 ? 1 : utf8_sequence_bytes(text);
    if (length == 0) {
      json += "\\ufffd";
    } else if (byte < 0x20) {
      json += {'\\', 'u', '0', '0', "01"[byte >> 4], "0123456789abcdef"[byte & 15]};
    } else {
      if (byte == '"' || byte == '\\') json += '\\';
      json += text.substr(0, length);
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  json += '"';
}

void append_microseconds(std::string& text, std::int64_t ns) {
  ns = ns < 0 ? 0 : ns;
  text += std::to_string(ns / 1000) + "." + std::to_string(1000 + ns % 1000).substr(1);
}

TraceFile::TraceFile(std::string path) : path_(std::move(path)), file_(os::open_file(path_, "wb")) {
  if (file_ == nullptr) throw trace_file_error(path_);
  std::setvbuf(file_, nullptr, _IONBF, 0);  // A forked child must have nothing to flush.
  std::unique_lock lock(mutex_);
  write_held(lock);
}

TraceFile::~TraceFile() {
  stop_buffering();
  std::fclose(file_);
}

void TraceFile::add(std::string_view event) {
  std::unique_lock lock(mutex_);
  if (failed_) return;
  held_ += empty_ ? "\n" : ",\n";
  held_ += event;
  empty_ = false;
  if (!buffering_ || held_.size() >= most_held_bytes || now_ns() - written_at_ns_ > longest_hold_ns) {
    write_held(lock);
  }
}

void TraceFile::stop_buffering() {
  std::unique_lock lock(mutex_);
  buffering_ = false;
  if (!failed_) write_held(lock);
}

void TraceFile::write_held(std::unique_lock<std::mutex>& lock) {
  held_ += trace_ending;
  failed_ = std::fwrite(held_.data(), 1, held_.size(), file_) != held_.size() ||
            std::fseek(file_, -static_cast<long>(trace_ending.size()), SEEK_CUR) != 0;
  held_.clear();
  written_at_ns_ = now_ns();
  if (!failed_) return;
  const Error error = trace_file_error(path_);
  lock.unlock();  // The hook may make a traced call.
  detail::report(error);
}

}  // namespace yoke::trace
