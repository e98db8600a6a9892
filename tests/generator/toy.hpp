// A small library, declared in a test, for the generator to read.
#pragma once

#include <string>
#include <string_view>

#include "model/model.hpp"
#include "parse/parse.hpp"
#include "support/support.hpp"

namespace yoke::gen::toys {

inline constexpr std::string_view toy_settings = R"([library]
title = "Toy"
[parse]
headers = ["toy.h"]
constants = "TOY_*"
since = { "*" = "1.0" }
[names]
prefixes = ["TOY_", "toy"]
hungarian = ["h", "p"]
[statuses]
type = "toyResult"
no_library = "TOY_FAILED"
no_function = "TOY_FAILED"
[enums]
toyResult = "TOY_"
)";

inline constexpr std::string_view toy_header =
    "typedef enum { TOY_SUCCESS, TOY_FAILED } toyResult; void toyInit(void);\n";

inline Annotations toy_annotations(std::string_view extra = "") {
  Annotations annotations;
  annotations.add_text(toy_settings, "library.toml");
  annotations.add_text(extra, "extra.toml");
  return annotations;
}

inline spec::Spec parse_toy(const std::string& declarations, const spec::Spec& earlier = {},
                            std::string_view extra = "") {
  const test::TempFolder folder;
  test::write_file(folder / "toy.h", std::string(toy_header) + declarations);
  return parse_headers(toy_annotations(extra)["parse"], {{folder.path()}, {}}, earlier);
}

}  // namespace yoke::gen::toys
