#pragma once

#include <string>

#include "emit/output.hpp"
#include "model/typed/typed.hpp"

namespace yoke::gen::typed {

/// <yoke/LIBRARY/TOPIC.hpp>: the declarations, result structs, overloads and query templates.
void emit_topic_header(const Api& api, const std::string& topic, Output& output);
/// src/LIBRARY/typed_TOPIC.cpp: the bodies.
void emit_topic_source(const Api& api, const std::string& topic, Output& output);
/// <yoke/LIBRARY/values.hpp>: the type that goes with each key.
void emit_key_types(const Api& api, Output& output);
/// <yoke/LIBRARY/methods.hpp>: the functions that depend on a context, as methods of one class template.
void emit_methods(const Api& api, Output& output);

std::string topic_header(const Api& api, const std::string& topic);

}  // namespace yoke::gen::typed
