#pragma once

#include <map>
#include <string>
#include <vector>

#include "emit/output.hpp"
#include "model/model.hpp"

namespace yoke::gen {

/// How many items a pointer parameter points to: `items`, or as many as the parameter at `length` says.
struct Reach {
  std::size_t items = 0;
  int length = -1;
  bool is_array = false;
};

/// What the other emitters need to know of the typed functions.
struct TypedSummary {
  std::vector<std::string> includes;                           // for <yoke/LIBRARY.hpp>, each with its <>
  std::map<std::string, std::vector<std::string>> signatures;  // by Function::c_name, for the API index
  std::map<std::string, Reach> reaches;                        // by "function.parameter" in C, for tracing
};

/// Builds the typed model from the library's annotations, and emits it.
TypedSummary emit_typed(const Library& library, Output& output, Diagnostics& diagnostics);

}  // namespace yoke::gen
