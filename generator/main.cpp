#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "emit/emitters.hpp"
#include "parse/parse.hpp"
#include "support/text.hpp"
#include "surface/surface.hpp"

namespace yoke::gen {
namespace {

constexpr std::string_view usage = R"(Usage:
  yoke-gen parse FOLDER INCLUDE_PATH [BASELINE_INCLUDE_PATH]
      Reads a library's headers into FOLDER/spec.json, and lists what is new. A path's folders are joined by ':'.
  yoke-gen emit API_FOLDER OUTPUT_FOLDER
      Writes the bindings of each library under API_FOLDER, and removes all else from OUTPUT_FOLDER.
  yoke-gen surface INCLUDE_PATH
      Lists the public declarations of the headers there, one a line.

Example: yoke-gen parse api/nvrtc /usr/local/cuda/include
)";

spec::Spec read_spec(const std::string& path) { return spec::from_json(read_file(path), path); }

void parse_library(const std::string& folder, const HeaderFolders& headers) {
  Annotations annotations;
  annotations.add_folder(folder);
  const std::string path = folder + "/spec.json";
  const spec::Spec earlier = std::filesystem::exists(path) ? read_spec(path) : spec::Spec();
  spec::Spec fresh = parse_headers(annotations.root().at("parse"), headers, earlier);
  for (const std::string& line : spec::grow(fresh, earlier)) fmt::print("{}: {}\n", folder, line);
  write_file(path, spec::to_json(fresh));
}

Binding emit_library(const std::filesystem::path& folder, Output& output, Diagnostics& diagnostics) {
  Annotations annotations;
  annotations.add_folder(folder.string());
  Binding binding{build_library(folder.filename().string(), read_spec((folder / "spec.json").string()),
                                annotations, diagnostics),
                  {}};
  for (const auto emit :
       {emit_types, emit_structs, emit_validation, emit_raw, emit_reflection, emit_abi_test}) {
    emit(binding.library, output);
  }
  binding.typed = emit_typed(binding.library, output, diagnostics);
  emit_dispatch(binding, output);
  emit_umbrella(binding, output);
  annotations.report_unused(diagnostics);
  return binding;
}

void emit_all(const std::string& api_folder, const std::string& output_folder) {
  std::vector<std::filesystem::path> folders;
  for (const auto& entry : std::filesystem::directory_iterator(api_folder)) {
    if (entry.is_directory()) folders.push_back(entry.path());
  }
  std::sort(folders.begin(), folders.end());

  Output output;
  Diagnostics diagnostics;
  std::vector<Binding> bindings;
  for (const std::filesystem::path& folder : folders) {
    try {
      bindings.push_back(emit_library(folder, output, diagnostics));
    } catch (const Failure& failure) {
      diagnostics.error(folder.string(), failure.what());
    }
  }
  diagnostics.check();
  emit_index(bindings, output);
  output.write(output_folder);
}

int run_command(const std::vector<std::string>& arguments) {
  const std::string command = arguments.empty() ? "" : arguments[0];
  if (command == "parse" && (arguments.size() == 3 || arguments.size() == 4)) {
    parse_library(arguments[1],
                  {split(arguments[2], ':'), split(arguments.size() == 4 ? arguments[3] : "", ':')});
  } else if (command == "emit" && arguments.size() == 3) {
    emit_all(arguments[1], arguments[2]);
  } else if (command == "surface" && arguments.size() == 2) {
    for (const std::string& line : list_surface(split(arguments[1], ':'))) fmt::print("{}\n", line);
  } else {
    fmt::print(command == "--help" ? stdout : stderr, "{}", usage);
    return command == "--help" ? 0 : 2;
  }
  return 0;
}

}  // namespace
}  // namespace yoke::gen

int main(int argc, char** argv) {
  try {
    return yoke::gen::run_command({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
