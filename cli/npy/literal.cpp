#include "npy/literal.hpp"

#include <charconv>
#include <stdexcept>

namespace yoke::cli::npy {
namespace {

class LiteralParser {
 public:
  explicit LiteralParser(std::string_view text) : text_(text) {}

  Literal whole() {
    Literal result = value(0);
    skip_space();
    if (at_ != text_.size()) fail("text follows its end");
    return result;
  }

 private:
  [[noreturn]] void fail(const std::string& why) const {
    throw std::runtime_error("the header is malformed at character " + std::to_string(at_) + ": " + why);
  }

  void skip_space() { at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size()); }

  bool take(std::string_view token) {
    skip_space();
    if (!text_.substr(at_).starts_with(token)) return false;
    at_ += token.size();
    return true;
  }

  Literal value(int depth) {
    if (depth > max_literal_depth) fail("it nests more than " + std::to_string(max_literal_depth) + " deep");
    if (take("{")) return sequence(Literal::Kind::dict, "}", depth);
    if (take("[")) return sequence(Literal::Kind::list, "]", depth);
    if (take("(")) return sequence(Literal::Kind::tuple, ")", depth);
    if (take("True")) return {Literal::Kind::boolean, {}, 1, {}};
    if (take("False")) return {Literal::Kind::boolean, {}, 0, {}};
    take("u");  // Python 2's unicode prefix.
    if (take("'") || take("\"")) return string();
    return integer();
  }

  Literal sequence(Literal::Kind kind, std::string_view close, int depth) {
    Literal result{kind, {}, 0, {}};
    while (!take(close)) {
      result.items.push_back(value(depth + 1));
      if (kind == Literal::Kind::dict) {
        if (!take(":")) fail("expected ':'");
        result.items.push_back(value(depth + 1));
      }
      if (take(close)) break;
      if (!take(",")) fail("expected ',' or '" + std::string(close) + "'");
    }
    return result;
  }

  Literal string() {
    const std::size_t start = at_ - 1;
    while (at_ < text_.size() && text_[at_] != text_[start]) at_ += text_[at_] == '\\' ? 2U : 1U;
    if (at_ >= text_.size()) fail("a string does not end");
    ++at_;
    return {Literal::Kind::string, std::string(text_.substr(start, at_ - start)), 0, {}};
  }

  Literal integer() {
    Literal result;
    const auto [end, status] =
        std::from_chars(text_.data() + at_, text_.data() + text_.size(), result.number);
    if (status == std::errc::result_out_of_range) fail("a number exceeds 64 bits");
    if (status != std::errc()) fail(take("-") ? "a size is negative" : "expected a value");
    at_ = static_cast<std::size_t>(end - text_.data());
    take("L");  // Python 2's long suffix.
    return result;
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace

Literal parse_literal(std::string_view text) { return LiteralParser(text).whole(); }

}  // namespace yoke::cli::npy
