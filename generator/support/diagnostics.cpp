#include "support/diagnostics.hpp"

#include "support/text.hpp"

namespace yoke::gen {

void Diagnostics::error(std::string_view where, std::string_view message) {
  errors_.push_back(std::string(where) + ": " + std::string(message));
}

void Diagnostics::check() const {
  if (!errors_.empty()) throw Failure(join(errors_, "\n"));
}

}  // namespace yoke::gen
