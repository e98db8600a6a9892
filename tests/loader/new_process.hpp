#pragma once

#include <cstdio>
#include <cstdlib>

#include "support/support.hpp"

namespace yoke::test {

/// Runs `body` in a process that has loaded nothing yet, and fails if one of its expectations does.
inline void in_new_process(detail::FunctionRef<void()> body) {
  GTEST_FLAG_SET(death_test_style, std::getenv("YOKE_TEST_CANNOT_EXEC") != nullptr ? "fast" : "threadsafe");
  const auto run_and_exit = [&] {
    body();
    const ::testing::TestResult& result = *::testing::UnitTest::GetInstance()->current_test_info()->result();
    for (int i = 0; i < result.total_part_count(); ++i) {
      const ::testing::TestPartResult& part = result.GetTestPartResult(i);
      std::fprintf(stderr, "%s:%d: %s\n", part.file_name(), part.line_number(), part.message());
    }
    std::exit(result.Failed() ? 1 : 0);
  };
  EXPECT_EXIT(run_and_exit(), ::testing::ExitedWithCode(0), "");
}

}  // namespace yoke::test
