#include "model/annotations.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>

#include "support/text.hpp"

namespace yoke::gen {

struct AnnotationNode {
  toml::node_type type = toml::node_type::table;
  std::string key;
  std::string file;
  toml::source_position position{};
  std::string text;
  std::int64_t number = 0;
  std::vector<std::unique_ptr<AnnotationNode>> children;
  bool used = false;

  std::string where() const { return file + ":" + std::to_string(position.line); }
  AnnotationNode* child(std::string_view name) const {
    for (const auto& node : children) {
      if (node->key == name) return node.get();
    }
    return nullptr;
  }
};

namespace {

void merge_node(AnnotationNode& into, const toml::node& from, const std::string& file);

void add_node(AnnotationNode& parent, std::string_view key, const toml::node& from, const std::string& file) {
  AnnotationNode& node = *parent.children.emplace_back(std::make_unique<AnnotationNode>());
  node.type = from.type();
  node.key = key;
  node.file = file;
  node.position = from.source().begin;
  if (const auto* text = from.as_string()) node.text = text->get();
  if (const auto* number = from.as_integer()) node.number = number->get();
  if (const auto* truth = from.as_boolean()) node.number = truth->get() ? 1 : 0;
  merge_node(node, from, file);
}

void merge_node(AnnotationNode& into, const toml::node& from, const std::string& file) {
  if (const toml::array* array = from.as_array()) {
    for (const toml::node& element : *array) add_node(into, into.key, element, file);
  } else if (const toml::table* table = from.as_table()) {
    // toml++ sorts a table by key, but rules are tried in the order written.
    std::vector<std::pair<std::string_view, const toml::node*>> members;
    for (const auto& [key, value] : *table) members.emplace_back(key.str(), &value);
    std::stable_sort(members.begin(), members.end(), [](const auto& a, const auto& b) {
      return a.second->source().begin < b.second->source().begin;
    });
    for (const auto& [key, value] : members) {
      AnnotationNode* earlier = into.child(key);
      if (earlier == nullptr) {
        add_node(into, key, *value, file);
      } else if (earlier->type == value->type() && (value->is_table() || value->is_array_of_tables())) {
        merge_node(*earlier, *value, file);
      } else {
        throw Failure(file + ":" + std::to_string(value->source().begin.line) + ": '" + std::string(key) +
                      "' is already set at " + earlier->where());
      }
    }
  }
}

}  // namespace

bool Note::is_table() const { return node_ != nullptr && node_->type == toml::node_type::table; }
bool Note::is_array() const { return node_ != nullptr && node_->type == toml::node_type::array; }
bool Note::is_string() const { return node_ != nullptr && node_->type == toml::node_type::string; }
bool Note::is_integer() const { return node_ != nullptr && node_->type == toml::node_type::integer; }
bool Note::is_boolean() const { return node_ != nullptr && node_->type == toml::node_type::boolean; }

Note Note::operator[](std::string_view key) const {
  if (node_ == nullptr) return {};
  if (!is_table()) fail("'" + node_->key + "' must be a table");
  AnnotationNode* member = node_->child(key);
  if (member != nullptr) member->used = true;
  return Note(member);
}

Note Note::at(std::string_view key) const {
  const Note member = (*this)[key];
  if (!member) fail("'" + std::string(key) + "' is missing");
  return member;
}

std::vector<Note> Note::items() const {
  std::vector<Note> notes;
  if (node_ == nullptr) return notes;
  if (!is_table() && !is_array()) fail("'" + node_->key + "' must be a table or an array");
  for (const auto& node : node_->children) {
    node->used = true;
    notes.emplace_back(node.get());
  }
  return notes;
}

std::string Note::string(std::string_view fallback) const {
  if (node_ == nullptr) return std::string(fallback);
  if (!is_string()) fail("'" + node_->key + "' must be a string");
  return node_->text;
}

std::int64_t Note::integer(std::int64_t fallback) const {
  if (node_ == nullptr) return fallback;
  if (!is_integer()) fail("'" + node_->key + "' must be an integer");
  return node_->number;
}

bool Note::boolean(bool fallback) const {
  if (node_ == nullptr) return fallback;
  if (!is_boolean()) fail("'" + node_->key + "' must be true or false");
  return node_->number != 0;
}

std::vector<std::string> Note::strings() const {
  if (is_string()) return {node_->text};
  std::vector<std::string> texts;
  for (const Note item : items()) texts.push_back(item.string());
  return texts;
}

void Note::ignore() const {
  if (!is_table() && !is_array()) return;
  for (const Note item : items()) item.ignore();
}

void Note::report_unused(Diagnostics& diagnostics) const {
  if (node_ == nullptr) return;
  for (const auto& node : node_->children) {
    if (node->used) {
      Note(node.get()).report_unused(diagnostics);
    } else {
      diagnostics.error(node->where(), "'" + node->key + "' matches nothing");
    }
  }
}

const std::string& Note::key() const {
  static const std::string none;
  return node_ != nullptr ? node_->key : none;
}

std::string Note::where() const {
  return node_ != nullptr && !node_->file.empty() ? node_->where() : "the annotations";
}

void Note::fail(std::string_view message) const { throw Failure(where() + ": " + std::string(message)); }

Annotations::Annotations() : root_(std::make_shared<AnnotationNode>()) {}

void Annotations::add_folder(const std::string& folder) {
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".toml") files.push_back(entry.path().generic_string());
  }
  std::sort(files.begin(), files.end());
  for (const std::string& file : files) add_text(read_file(file), file);
}

void Annotations::add_text(std::string_view toml, const std::string& file_name) {
  try {
    merge_node(*root_, toml::parse(toml), file_name);
  } catch (const toml::parse_error& error) {
    throw Failure(file_name + ":" + std::to_string(error.source().begin.line) + ": " + error.what());
  }
}

}  // namespace yoke::gen
