#include <yoke/cu/kernel_arguments.hpp>

#include <cstring>

#include "bindings/cu/support.hpp"

namespace yoke::cu {

PackedArguments::PackedArguments(std::initializer_list<Bytes> arguments) {
  const auto slots_for = [](Bytes argument) { return argument.size_bytes() / sizeof(Word) + 1; };
  std::size_t slots = 0;
  for (const Bytes argument : arguments) slots += slots_for(argument);
  values_.resize(slots);
  pointers_.reserve(arguments.size());

  Word* next = values_.data();
  for (const Bytes argument : arguments) {
    if (argument.size_bytes() != 0) std::memcpy(next, argument.data(), argument.size_bytes());
    pointers_.push_back(next);
    next += slots_for(argument);
  }
}

detail::LaunchExtra::LaunchExtra(Bytes block) noexcept
    : size_bytes_(block.size_bytes()),
      entries_{launch_param_buffer_pointer, const_cast<void*>(block.data()), launch_param_buffer_size,
               &size_bytes_, nullptr} {}

}  // namespace yoke::cu
