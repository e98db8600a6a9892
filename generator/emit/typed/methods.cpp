#include "emit/typed/files.hpp"
#include "emit/typed/spelling.hpp"

namespace yoke::gen::typed {
namespace {

void write_method(const Api& api, const Form& form, const Signature& signature, const std::string& key,
                  Text& text) {
  text.line("{}{} const {{ return self().run([&] {{ return {}::{}{}({}); }}); }}", attributes_of(form),
            declaration(signature, Defaults::shown), api.library->name, signature.name, key,
            forwarded_arguments(signature));
}

}  // namespace

void emit_methods(const Api& api, Output& output) {
  const std::string& library = api.library->name;
  std::vector<std::string> headers;
  for (const std::string& topic : api.library->topics) headers.push_back(topic_header(api, topic));

  Text& text = output.header(library + "/methods.hpp");
  text.includes({"<utility>"});
  text.includes(headers);
  text.open_namespace(fmt::format("yoke::{}::detail", library));
  text.line("/// Each function that depends on the current context, called through `Derived::run`.");
  text.line("template <class Derived>\nclass ContextMethods {{\npublic:");
  for (const Form& form : api.forms) {
    if (form.is_method) write_method(api, form, form.signature, "", text);
  }
  for (const Overload& overload : api.overloads) {
    if (overload.target->is_method) write_method(api, *overload.target, overload.signature, "", text);
  }
  for (const Query& query : api.queries) {
    if (!query.form->is_method) continue;
    text.line("template <{} Key>", query.key_type);
    write_method(api, *query.form, query.signature, "<Key>", text);
  }
  text.blank();
  text.line("private:\nconst Derived& self() const {{ return static_cast<const Derived&>(*this); }}\n}};");
  text.close_namespace(fmt::format("yoke::{}::detail", library));
}

}  // namespace yoke::gen::typed
