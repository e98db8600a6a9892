#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

#include <yoke/detail/function.hpp>
#include <yoke/error.hpp>

namespace yoke::test {

/// The path of a file that is built beside the running test: a test driver or a helper program.
std::string built_file(std::string_view name);

/// Succeeds if `f` throws an Error of this kind whose message holds each of `words`.
::testing::AssertionResult throws(ErrorKind kind, std::initializer_list<std::string_view> words,
                                  detail::FunctionRef<void()> f);

/// Succeeds if `text` holds each of `words`.
::testing::AssertionResult holds(std::string_view text, std::initializer_list<std::string_view> words);

/// Polls `condition`, for ten seconds at most.
bool eventually(detail::FunctionRef<bool()> condition);

std::string read_file(const std::string& path);

/// Makes the file's folders too.
void write_file(const std::string& path, std::string_view bytes);

/// An empty folder that is removed, with its contents, at the end of the scope.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const std::string& path() const { return path_; }
  std::string operator/(std::string_view name) const { return path_ + "/" + std::string(name); }

 private:
  std::string path_;
};

/// Sets an environment variable for a scope; an empty value removes it.
class ScopedVariable {
 public:
  ScopedVariable(std::string name, const std::string& value);
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable();

 private:
  std::string name_;
  std::string previous_;
};

}  // namespace yoke::test
