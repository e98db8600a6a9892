#pragma once

#include <map>
#include <string>
#include <vector>

#include "emit/output.hpp"
#include "model/model.hpp"

namespace yoke::gen {

/// What the other emitters need to know of the typed functions.
struct TypedSummary {
  std::vector<std::string> includes;                           // for <yoke/LIBRARY.hpp>, each with its <>
  std::map<std::string, std::vector<std::string>> signatures;  // by Function::c_name, for the API index
};

/// Builds the typed model from the library's annotations, and emits it.
TypedSummary emit_typed(const Library& library, Output& output, Diagnostics& diagnostics);

}  // namespace yoke::gen
