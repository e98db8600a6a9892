#include "core/trace_file.hpp"

#include <algorithm>

#include "support/support.hpp"

namespace yoke::test {
namespace {

std::string as_json(std::string_view text) {
  std::string json;
  trace::append_json_string(json, text);
  return json;
}

TEST(TraceFile, NamesStayTextInJson) {
  EXPECT_EQ(as_json("a\"b\\c\n\x1f"), R"("a\"b\\c\u000a\u001f")");
  EXPECT_EQ(as_json("\xc3\xa9\xf0\x9f\x98\x80"), "\"\xc3\xa9\xf0\x9f\x98\x80\"");
  EXPECT_EQ(as_json("\xe9x\xed\xa0\x80\xc3"), R"("\ufffdx\ufffd\ufffd\ufffd\ufffd")");
}

TEST(TraceFile, TimesKeepTheirNanoseconds) {
  std::string text;
  trace::append_microseconds(text, 12'000'034);
  EXPECT_EQ(text, "12000.034");
}

TEST(TraceFile, IsWholeWhileItIsBeingWrittenAndHoldsLittle) {
  const TempFolder folder;
  trace::TraceFile file(folder / "run.json");
  EXPECT_EQ(read_file(folder / "run.json"), "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n]}\n");
  for (int i = 0; i < 100'000; ++i) file.add("{}");
  const std::string partial = read_file(folder / "run.json");
  EXPECT_TRUE(partial.ends_with("{},\n{}\n]}\n"));
  file.stop_buffering();
  const std::string whole = read_file(folder / "run.json");
  EXPECT_EQ(std::count(whole.begin(), whole.end(), '{'), 100'001);
  EXPECT_LE(whole.size() - partial.size(), 64U << 10);
}

TEST(TraceFile, AFolderThatDoesNotExistIsNamed) {
  const TempFolder folder;
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"YOKE_TRACE", "missing"},
                     [&] { const trace::TraceFile file(folder / "missing/run.json"); }));
}

}  // namespace
}  // namespace yoke::test
