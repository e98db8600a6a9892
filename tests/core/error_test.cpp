#include <yoke/error.hpp>

#include <filesystem>
#include <memory>
#include <vector>

#include <yoke/path.hpp>

#include "support/support.hpp"

namespace yoke::test {
namespace {

std::vector<Error> hooked_errors;

TEST(ErrorHook, ReceivesWhatCannotBeThrownAndMayItselfThrow) {
  const ErrorHook previous = set_error_hook([](const Error& error) {
    hooked_errors.push_back(error);
    throw std::logic_error("from the hook");
  });
  detail::report(Error(ErrorKind::out_of_memory, "no room", 2, "cuMemAlloc"));
  try {
    throw std::range_error("too far");
  } catch (...) {
    detail::report_current_exception("a callback");
  }
  set_error_hook(previous);

  ASSERT_EQ(hooked_errors.size(), 2U);
  EXPECT_EQ(hooked_errors[0].kind(), ErrorKind::out_of_memory);
  EXPECT_EQ(hooked_errors[0].code(), 2);
  EXPECT_EQ(hooked_errors[0].call(), "cuMemAlloc");
  EXPECT_STREQ(hooked_errors[1].what(), "a callback threw: too far");
}

TEST(Path, HoldsAFilesystemPathAsUtf8) {
  EXPECT_EQ(Path(std::filesystem::path(u8"caf\u00e9.yk")).utf8(), "caf\xc3\xa9.yk");
}

TEST(UniqueFunction, OwnsAMoveOnlyCallableUntilItGoes) {
  const auto token = std::make_shared<int>(5);
  detail::UniqueFunction<int(int)> add = [token, one = std::make_unique<int>(1)](int x) {
    return x + *token + *one;
  };
  detail::UniqueFunction<int(int)> moved = std::move(add);
  EXPECT_EQ(moved(1), 7);
  moved = {};
  EXPECT_EQ(token.use_count(), 1);
}

}  // namespace
}  // namespace yoke::test
