#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <system_error>
#include <tuple>
#include <utility>

#include <yoke/error.hpp>

#include "core/files.hpp"
#include "runtime/source/declarations.hpp"
#include "runtime/source/options.hpp"
#include "runtime/source/own_text.hpp"
#include "runtime/source/source.hpp"
#include "runtime/source/stored_source.hpp"

namespace yoke::detail {
namespace {

[[noreturn]] void refuse_source(const std::string& message) {
  throw Error(ErrorKind::invalid_argument, message);
}

std::optional<std::string> find_in_folder(const std::string& folder, const std::string& name) {
  const std::filesystem::path path = to_path(folder) / to_path(name);
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  return to_utf8(path);
}

std::string normal_name(const std::filesystem::path& path) {
  const std::u8string name = path.lexically_normal().generic_u8string();
  return {name.begin(), name.end()};
}

void add_folder(std::vector<std::string>& folders, const std::string& folder) {
  const std::string name = folder.empty() ? "." : folder;
  if (std::find(folders.begin(), folders.end(), name) == folders.end()) folders.push_back(name);
}

bool differs_in_more_than_line_ends(std::string_view bytes, std::string_view text) {
  if (text.starts_with(bytes)) return false;
  std::string plain(bytes);
  std::erase(plain, '\r');
  return !text.starts_with(plain);
}

// CUDA would take it for a pointer to global memory, and say nothing.
void refuse_local_parameters(const SourceFile& file) {
  if (file.built_in || file.text.find("LOCAL") == std::string::npos) return;
  for (const KernelDeclaration& kernel : scan_declarations(file.text).kernels) {
    for (const std::string& parameter : kernel.parameters) {
      if (!has_word(parameter, "LOCAL")) continue;
      const auto line = 1 + std::count(file.text.data(), file.text.data() + kernel.offset, '\n');
      throw Error(
          ErrorKind::compile,
          file.name + ":" + std::to_string(line) + ": the kernel " + kernel.name + " takes '" + parameter +
              "', but CUDA has no LOCAL parameters. Use SCRATCH, or declare a SHARED array in its body");
    }
  }
}

class SourceLoader {
 public:
  SourceLoader(const CompileOptions& options, const Language& language) : language_(language) {
    SortedOptions sorted = sort_options(options);
    source_.defines = std::move(sorted.defines);
    source_.flags = std::move(sorted.flags);
    pre_includes_ = std::move(sorted.pre_includes);
    raw_ = language.raw_strings(source_.flags);
    source_.leaves_missing_headers = language.finds_other_headers();
    source_.complete = std::none_of(source_.flags.begin(), source_.flags.end(), flag_reads_files) &&
                       !scan_directives(source_.defines, raw_).reads_unknown_files;
    for (std::string& folder : sorted.include_dirs) {
      (language.is_system_folder(folder) ? system_folders_ : include_dirs_).push_back(std::move(folder));
    }
    given_system_folders_ = system_folders_;
  }

  std::size_t add_text(const std::string& name, std::string_view bytes,
                       std::optional<std::string> folder = {}) {
    total_bytes_ += bytes.size();
    if (bytes.size() > max_source_file_bytes)
      refuse_source(name + " is " + over_limit(max_source_file_bytes));
    if (total_bytes_ > max_source_total_bytes) {
      refuse_source(source_.name() + " with its includes is " + over_limit(max_source_total_bytes));
    }
    if (source_.files.size() == max_source_files) {
      refuse_source(source_.name() + " includes more than the limit of " + std::to_string(max_source_files) +
                    " files");
    }
    SourceFile file{name, decode_source_text(bytes, name, raw_), {}};
    file.directives = scan_directives(file.text, raw_);
    file.same_as = source_.files.size();
    file.converted = differs_in_more_than_line_ends(bytes, file.text);
    source_.complete &= !file.directives.reads_unknown_files;
    source_.files.push_back(std::move(file));
    folders_.push_back(std::move(folder));
    return source_.files.size() - 1;
  }

  // A file looks for its includes beside the path by which it was reached. So one that links bring into
  // several folders is loaded once for each.
  std::size_t add_file(const std::string& path) {
    const std::string folder = to_utf8(to_path(path).parent_path());
    const std::filesystem::path place = to_path(resolved_path(folder)) / to_path(path).filename();
    if (const auto known = known_.find(to_utf8(place)); known != known_.end()) return known->second;
    FileStamp origin = stamp_of(to_utf8(place));
    const std::size_t index = add_text(path, read_source_bytes(path), folder);
    const auto [first, last] = by_state_.equal_range(origin.state);
    for (auto other = first; other != last; ++other) {
      std::error_code ignored;
      const SourceFile& twin = source_.files[other->second];
      if (std::filesystem::equivalent(place, to_path(twin.origin->path), ignored)) {
        source_.files[index].same_as = twin.same_as;
      }
    }
    by_state_.emplace(origin.state, index);
    source_.files[index].origin = std::move(origin);
    return known_[to_utf8(place)] = index;
  }

  void offer(std::span<const EmbeddedFile> files) {
    for (const EmbeddedFile& file : files) embedded_.emplace(normal_name(to_path(file.name)), file.bytes);
  }

  std::optional<std::size_t> add_embedded(const std::filesystem::path& path) {
    const auto file = embedded_.find(normal_name(path));
    if (file == embedded_.end()) return std::nullopt;
    return add_once('"' + file->first, file->first, file->second);
  }

  void restore(const StoredSource& stored) {
    stored_ = &stored;
    source_.defines = stored.defines;
    add_stored(0);
    if (stored.pre_includes != 0) source_.pre_includes = add_stored(stored.pre_includes);
  }

  Source finish() && {
    add_pre_includes();
    follow_spelt_includes();
    try {
      while (follow_computed_includes()) follow_spelt_includes();
    } catch (const Error&) {
      // A file that cannot be used is no fault if the compiler never asks for it.
      source_.complete = false;
    }
    if (source_.uses_kernel_header) {
      for (const SourceFile& file : source_.files) refuse_local_parameters(file);
    }
    list_folders();
    return std::move(source_);
  }

 private:
  using Kind = IncludeTarget::Kind;

  std::size_t add_once(const std::string& identity, const std::string& name, std::string_view bytes) {
    if (const auto known = known_.find(identity); known != known_.end()) return known->second;
    const std::size_t index = add_text(name, bytes);
    return known_[identity] = index;
  }

  std::size_t add_stored(std::size_t place) {
    const StoredFile& file = stored_->files[place];
    const std::size_t index = add_once("#" + std::to_string(place), file.name, file.text);
    source_.files[index].same_as =
        known_.try_emplace("=" + std::to_string(file.same_as), index).first->second;
    stored_places_[index] = place;
    return index;
  }

  std::optional<std::size_t> find_stored(const HeaderName& header, std::size_t from, bool next) {
    const auto place = stored_places_.find(from);
    if (place == stored_places_.end()) return std::nullopt;
    for (const StoredInclude& include : stored_->files[place->second].includes) {
      if (include.name == header && include.next == next) return add_stored(include.file);
    }
    return std::nullopt;
  }

  // A compiler looks for these in the working directory first, and NVRTC also beside the main file.
  void add_pre_includes() {
    std::string text;
    for (const std::string& name : pre_includes_) {
      const std::string beside_main = find_in_folder(folders_[0].value_or(""), name).value_or(name);
      text += "#include \"" + find_in_folder("", name).value_or(beside_main) + "\"\n";
    }
    if (!text.empty()) source_.pre_includes = add_text("<flags>", text, "");
  }

  // The list of files grows as includes are found.
  void follow_spelt_includes() {
    for (; followed_ < source_.files.size(); ++followed_) {
      const std::vector<Include> includes = source_.files[followed_].directives.includes;
      for (std::size_t i = 0; i < includes.size(); ++i) {
        if (includes[i].computed()) {
          computed_.emplace_back(followed_, i);
        } else {
          add_target(followed_, i, includes[i].name, includes[i].next);
        }
      }
    }
  }

  // Says whether that found more files, whose macros may in turn give more names.
  bool follow_computed_includes() {
    if (computed_.empty()) return false;
    const MacroTable macros = source_.macros();
    std::map<std::string, std::optional<std::vector<HeaderName>>> listed;
    for (const auto& [file, include] : computed_) {
      const std::string expression = source_.files[file].directives.includes[include].expression;
      if (!listed.contains(expression)) listed[expression] = possible_names(expression, macros);
      if (!listed[expression]) {
        source_.complete = false;
        return false;
      }
      for (const HeaderName& name : *listed[expression]) {
        if (!tried_.emplace(file, include, name.text, name.quoted).second) continue;
        if (add_target(file, include, name, false) != Kind::missing) continue;
        // Some compilers look in the working directory and beside the main file unasked.
        source_.complete &=
            !find_in_folder("", name.text) && !find_in_folder(folders_[0].value_or(""), name.text);
      }
    }
    return followed_ < source_.files.size();
  }

  Kind add_target(std::size_t from, std::size_t include, const HeaderName& name, bool next) {
    IncludeTarget target;
    try {
      target = look_up(name, from, next);
    } catch (const Error&) {
      const Include& question = source_.files[from].directives.includes[include];
      if (!question.only_asks || question.computed()) throw;
      // `__has_include` may ask about a file that is no source text. Only that it is there counts.
      target.file = add_once("?", "<no text>", "");
      target.kind = Kind::file;
    }
    const Include& directive = source_.files[from].directives.includes[include];
    if (target.kind == Kind::missing && directive.computed() && !directive.only_asks) {
      if (const auto file = find_beside_any_file(name.text)) {
        target.kind = Kind::file;
        target.file = *file;
        target.text.clear();
      }
    }
    target.include = include;
    target.name = name;
    return source_.files[from].targets.emplace_back(std::move(target)).kind;
  }

  IncludeTarget look_up(const HeaderName& header, std::size_t from, bool next) {
    if (const auto file = find_stored(header, from, next)) return {.kind = Kind::file, .file = *file};
    std::string name = header.text;
    std::replace(name.begin(), name.end(), '\\', '/');
    if (const char* text = find_own_text("include/" + name)) {
      source_.uses_kernel_header = true;
      return built_in(name, text);
    }
    if (!embedded_.empty() && !folders_[from] && !next && !source_.files[from].built_in) {
      for (const auto& folder : {to_path(source_.files[from].name).parent_path(), std::filesystem::path()}) {
        if (const auto file = add_embedded(folder / to_path(name)))
          return {.kind = Kind::file, .file = *file};
      }
    }

    const bool absolute = to_path(name).is_absolute();
    // What a stored source lacked when it was stored, it must not find on another machine's disk.
    if (absolute && stored_ != nullptr) return {.kind = Kind::missing, .text = describe_missing(name, {})};
    std::vector<std::string> folders = absolute ? std::vector<std::string>{""} : folders_to_search(name);
    if (next) skip_past(folders, name, source_.files[from]);
    const bool starts_beside = absolute || (header.quoted && folders_[from] && !next);
    if (starts_beside && !absolute) folders.insert(folders.begin(), *folders_[from]);
    for (const std::string& folder : folders) {
      if (const auto path = find_in_folder(folder, name)) {
        return {.kind = Kind::file,
                .file = add_file(*path),
                .beside = starts_beside && &folder == folders.data()};
      }
    }
    if (const char* text = language_.stand_in(name)) return built_in(name, text);
    for (const std::string& folder : system_folders()) {
      if (const auto path = find_in_folder(folder, name)) return {.kind = Kind::system, .text = *path};
    }
    return {.kind = Kind::missing, .text = describe_missing(name, std::move(folders))};
  }

  // The last resort for a computed name, whose macro is often written for another file than the one that uses
  // it.
  std::optional<std::size_t> find_beside_any_file(const std::string& name) {
    std::set<std::string> searched;
    for (const std::optional<std::string>& folder : std::vector(folders_)) {
      if (!folder || !searched.insert(*folder).second) continue;
      if (const auto path = find_in_folder(*folder, name)) return add_file(*path);
    }
    return std::nullopt;
  }

  std::vector<std::string> folders_to_search(const std::string& name) const {
    std::vector<std::string> folders = include_dirs_;
    for (const std::string& folder : given_system_folders_) {
      if (language_.is_user_header(folder, name)) folders.push_back(folder);
    }
    return folders;
  }

  // `#include_next` goes on after the folder that holds the file in which it stands.
  static void skip_past(std::vector<std::string>& folders, const std::string& name, const SourceFile& file) {
    const auto holds_file = [&](const std::string& folder) {
      const std::filesystem::path base = to_path(resolved_path(folder));
      const std::filesystem::path own = to_path(file.origin->path);
      return base == own.parent_path() || (base / to_path(name)).lexically_normal() == own;
    };
    if (!file.origin) return;
    const auto own = std::find_if(folders.begin(), folders.end(), holds_file);
    if (own != folders.end()) folders.erase(folders.begin(), own);
    std::erase_if(folders, holds_file);
  }

  std::string describe_missing(const std::string& name, std::vector<std::string> folders) const {
    std::replace(folders.begin(), folders.end(), std::string(), std::string("."));
    const std::string remedy = language_.remedy(name);
    return "cannot find the include file " + name + (folders.empty() ? "" : " in " + join(folders, ", ")) +
           ". " + (remedy.empty() ? "Add its folder to include_dirs" : remedy);
  }

  IncludeTarget built_in(const std::string& name, const char* text) {
    const std::size_t file = add_once("<" + name + ">", name, text);
    source_.files[file].built_in = true;
    return {.kind = Kind::file, .file = file};
  }

  const std::vector<std::string>& system_folders() {
    if (!std::exchange(asked_for_system_folders_, true)) {
      for (std::string& folder : language_.system_folders()) system_folders_.push_back(std::move(folder));
    }
    return system_folders_;
  }

  void list_folders() {
    for (const std::optional<std::string>& folder : folders_) {
      if (folder) add_folder(source_.user_folders, *folder);
    }
    for (const std::string& folder : include_dirs_) add_folder(source_.user_folders, folder);
    const bool uses_system = source_.has_system_includes();
    if (uses_system) {
      for (const std::string& folder : include_dirs_) add_folder(source_.search_folders, folder);
    }
    if (uses_system || !source_.complete || !computed_.empty()) {
      for (const std::string& folder : system_folders()) add_folder(source_.search_folders, folder);
    }
    if (!source_.complete) source_.open_folders();
  }

  const Language& language_;
  RawStrings raw_ = RawStrings::no;
  Source source_;
  std::vector<std::string> pre_includes_;
  std::vector<std::string> include_dirs_;
  std::vector<std::string> given_system_folders_;
  std::vector<std::string> system_folders_;
  bool asked_for_system_folders_ = false;
  std::map<std::string, std::string_view> embedded_;
  const StoredSource* stored_ = nullptr;
  // From an index in the source to one in the stored source.
  std::map<std::size_t, std::size_t> stored_places_;

  // Of each file in the source; none for text that came from no file.
  std::vector<std::optional<std::string>> folders_;
  std::map<std::string, std::size_t> known_;
  std::multimap<std::string, std::size_t> by_state_;
  std::size_t total_bytes_ = 0;

  // So many files have had their spelt includes looked up.
  std::size_t followed_ = 0;
  // Each computed include, as its file and its index there, and each name that was tried for one.
  std::vector<std::pair<std::size_t, std::size_t>> computed_;
  std::set<std::tuple<std::size_t, std::size_t, std::string, bool>> tried_;
};

}  // namespace

Source load_source(std::string_view text, const CompileOptions& options, const Language& language) {
  SourceLoader loader(options, language);
  loader.add_text("<source>", text);
  return std::move(loader).finish();
}

Source load_source_file(const std::string& path, const CompileOptions& options, const Language& language) {
  SourceLoader loader(options, language);
  loader.add_file(path);
  return std::move(loader).finish();
}

Source load_stored_source(const StoredSource& stored, const std::vector<std::string>& flags,
                          const Language& language) {
  SourceLoader loader({.flags = flags}, language);
  loader.restore(stored);
  return std::move(loader).finish();
}

Source load_embedded_source(std::span<const EmbeddedFile> files, std::string_view name,
                            const CompileOptions& options, const Language& language) {
  SourceLoader loader(options, language);
  loader.offer(files);
  if (loader.add_embedded(to_path(name))) return std::move(loader).finish();
  std::vector<std::string> names;
  for (const EmbeddedFile& file : files) names.emplace_back(file.name);
  refuse_source("no embedded file is named '" + std::string(name) +
                "'. There are: " + (names.empty() ? "none" : join(names, ", ")));
}

}  // namespace yoke::detail
