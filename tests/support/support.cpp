#include "support/support.hpp"

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <thread>

#include "core/files.hpp"
#include "core/os.hpp"

namespace yoke::test {
namespace {

using detail::to_path;
using detail::to_utf8;

void set_variable(const std::string& name, const std::string& value) {
#ifdef _WIN32
  _wputenv_s(to_path(name).c_str(), to_path(value).c_str());
#else
  value.empty() ? unsetenv(name.c_str()) : setenv(name.c_str(), value.c_str(), 1);
#endif
}

}  // namespace

std::string built_file(std::string_view name) {
  return to_utf8(to_path(os::executable_path()).parent_path() / to_path(name));
}

::testing::AssertionResult holds(std::string_view text, std::initializer_list<std::string_view> words) {
  for (const std::string_view word : words) {
    if (text.find(word) == std::string_view::npos) {
      return ::testing::AssertionFailure() << '"' << word << "\" is not in: " << text;
    }
  }
  return ::testing::AssertionSuccess();
}

::testing::AssertionResult throws(ErrorKind kind, std::initializer_list<std::string_view> words,
                                  detail::FunctionRef<void()> f) {
  try {
    f();
  } catch (const Error& error) {
    if (error.kind() == kind) return holds(error.what(), words);
    return ::testing::AssertionFailure() << "the kind is " << to_string(error.kind()) << ", not "
                                         << to_string(kind) << ": " << error.what();
  }
  return ::testing::AssertionFailure() << "nothing was thrown";
}

bool eventually(detail::FunctionRef<bool()> condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return true;
}

std::string read_file(const std::string& path) {
  const std::ifstream file(to_path(path), std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

void write_file(const std::string& path, std::string_view bytes) {
  std::filesystem::create_directories(to_path(path).parent_path());
  std::ofstream file(to_path(path), std::ios::binary);
  if (!(file << bytes)) throw std::runtime_error("cannot write " + path);
}

TempFolder::TempFolder() {
  static std::atomic<int> count{0};
  const std::string name = "yoke-test-" + std::to_string(os::process_id()) + "-" + std::to_string(count++);
  const std::filesystem::path folder = std::filesystem::temp_directory_path() / name;
  std::filesystem::remove_all(folder);
  std::filesystem::create_directories(folder);
  path_ = to_utf8(folder);
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(to_path(path_), ignored);
}

ScopedVariable::ScopedVariable(std::string name, const std::string& value)
    : name_(std::move(name)), previous_(os::environment(name_.c_str())) {
  set_variable(name_, value);
}

ScopedVariable::~ScopedVariable() { set_variable(name_, previous_); }

}  // namespace yoke::test
