#include <yoke/info_value.hpp>

#include <algorithm>

#include <yoke/error.hpp>

namespace yoke {
namespace {

[[noreturn]] void refuse_answer_type(std::size_t answer_bytes, const std::string& wanted) {
  throw Error(ErrorKind::invalid_argument, "the answer to this query has " + std::to_string(answer_bytes) +
                                               " bytes, but was read as " + wanted);
}

}  // namespace

bool InfoValue::is_nonzero() const noexcept {
  return std::ranges::any_of(bytes_, [](std::byte byte) { return byte != std::byte{}; });
}

std::string InfoValue::text() const {
  const auto length = std::ranges::find(bytes_, std::byte{}) - bytes_.begin();
  return {reinterpret_cast<const char*>(bytes_.data()), static_cast<std::size_t>(length)};
}

std::size_t InfoValue::count_of(std::size_t item_bytes) const {
  if (bytes_.size() % item_bytes != 0) {
    refuse_answer_type(bytes_.size(), "a list of items of " + std::to_string(item_bytes));
  }
  return bytes_.size() / item_bytes;
}

void InfoValue::copy_to(WritableBytes target) const {
  const std::size_t wanted = target.size_bytes();
  if (size_ == Size::exact ? wanted != bytes_.size() : wanted > bytes_.size()) {
    refuse_answer_type(bytes_.size(), "a type of " + std::to_string(wanted));
  }
  std::copy_n(bytes_.begin(), wanted, static_cast<std::byte*>(target.data()));
}

}  // namespace yoke
