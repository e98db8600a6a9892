// Pieces of C++ that several of the typed emitters write.
#pragma once

#include <string>
#include <vector>

#include "emit/output.hpp"
#include "model/typed/typed.hpp"

namespace yoke::gen::typed {

enum class Defaults { omitted, shown };

/// "int device_get_attribute(DeviceAttribute attrib, Device dev)"
std::string declaration(const Signature& signature, Defaults defaults);
/// The arguments that hand a signature's parameters on to another function.
std::string forwarded_arguments(const Signature& signature);
/// "[[nodiscard]] " for a result that it would be a mistake to drop.
std::string attributes_of(const Form& form);

/// Adds the #include lines for the types that occur in `code`.
void include_types_of(const Api& api, const std::string& code, std::vector<std::string> project_headers,
                      Text& text);

}  // namespace yoke::gen::typed
