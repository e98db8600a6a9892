#pragma once

#include "emit/output.hpp"
#include "model/typed/typed.hpp"

namespace yoke::gen::typed {

/// Writes the definition of `form`, after the C callback that it needs, if any.
void emit_definition(const Api& api, const Form& form, Text& text);

}  // namespace yoke::gen::typed
