#include "npy/input_file.hpp"

#include <cerrno>
#include <stdexcept>

#include "utf8_path.hpp"

namespace yoke::cli::npy {

InputFile::InputFile(std::string path) : path_(std::move(path)) {
  std::error_code error;
  const auto status = std::filesystem::status(utf8_path(path_), error);
  if (error) fail(error.message());
  // Opening a pipe could block, and only a file's size can vouch for its header.
  if (!is_regular_file(status)) fail(is_directory(status) ? "it is a folder" : "it is not a regular file");
  file_.open(utf8_path(path_), std::ios::binary);
  if (!file_) fail(std::generic_category().message(errno));
  try {
    header_ = read_header(file_);
  } catch (const std::runtime_error& cause) {
    fail(cause.what());
  }
}

void InputFile::read(const Sink& sink) {
  try {
    read_data(file_, header_, sink);
  } catch (const std::runtime_error& cause) {
    if (file_) throw;  // The sink's own error.
    fail(cause.what());
  }
  file_.close();
}

void InputFile::fail(const std::string& why) const {
  throw std::runtime_error("cannot read " + path_ + ": " + why);
}

}  // namespace yoke::cli::npy
