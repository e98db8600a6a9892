#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "drivers/fake_cuda/driver.hpp"
#include "drivers/fake_cuda/image.hpp"

namespace yoke::test::fake {
namespace {

/// The newest PTX that a driver reads, in tenths: 11.8 reads 7.8, 12.4 reads 8.4.
int newest_ptx(int driver_version) { return (driver_version / 1000 - 4) * 10 + driver_version % 1000 / 10; }

/// Reads the declarations of a PTX text, and passes over its instructions.
class PtxReader {
 public:
  explicit PtxReader(std::string_view text) : rest_(text) { next(); }

  Image read() {
    require(accept(".version"), CUDA_ERROR_INVALID_IMAGE);
    const std::string version = next();
    require(version.size() == 3, CUDA_ERROR_INVALID_PTX);
    require((version[0] - '0') * 10 + version[2] - '0' <= newest_ptx(driver().settings.version),
            CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
    require(accept(".target") && token_.starts_with("sm_"), CUDA_ERROR_INVALID_PTX);
    require(static_cast<int>(to_number(next().substr(3))) <= driver().settings.sm, CUDA_ERROR_INVALID_PTX);
    while (!token_.empty()) declaration();
    return image_;
  }

 private:
  struct Variable {
    std::string name;
    std::size_t element = 1;
    std::size_t alignment = 0;
    std::size_t bytes = 0;
  };

  static bool in_word(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("_$.%-").find(c) != std::string_view::npos;
  }

  static std::size_t to_number(const std::string& text) { return std::strtoull(text.c_str(), nullptr, 10); }

  void skip_past(std::string_view end) {
    const std::size_t found = rest_.find(end, 1);
    rest_.remove_prefix(found == std::string_view::npos ? rest_.size() : found + end.size());
  }

  /// Gives the current token and moves to the next.
  std::string next() {
    while (!rest_.empty()) {
      if (rest_.starts_with("//")) {
        skip_past("\n");
      } else if (rest_.starts_with("/*")) {
        skip_past("*/");
      } else if (rest_.front() == '"') {
        skip_past("\"");
      } else if (rest_.front() <= ' ') {
        rest_.remove_prefix(1);
      } else {
        break;
      }
    }
    std::size_t length = 0;
    while (length < rest_.size() && in_word(rest_[length])) ++length;
    std::string token(rest_.substr(0, std::max<std::size_t>(length, 1)));
    rest_.remove_prefix(token.size());
    token_.swap(token);
    return token;
  }

  bool accept(std::string_view wanted) {
    require(!token_.empty(), CUDA_ERROR_INVALID_PTX);
    if (token_ != wanted) return false;
    next();
    return true;
  }

  void declaration() {
    const std::string word = next();
    if (word == ".entry") image_.kernels.push_back(kernel());
    if (word == ".global" || word == ".const") global();
    if (word == "{") body();
  }

  Variable variable() {
    Variable result;
    while (token_.starts_with('.')) {
      const std::string word = next();
      if (word == ".align") result.alignment = to_number(next());
      if (word == ".attribute") skip_to(")");
      if (word.size() > 2 && to_number(word.substr(2)) >= 8) result.element = to_number(word.substr(2)) / 8;
    }
    result.name = next();
    result.bytes = result.element;
    while (accept("[")) {
      result.bytes *= to_number(token_);
      skip_to("]");
    }
    return result;
  }

  void skip_to(std::string_view wanted) {
    while (!accept(wanted)) next();
  }

  void global() {
    if (accept(".texref")) return image_.textures.push_back(next());
    if (accept(".surfref")) return image_.surfaces.push_back(next());
    const Variable declared = variable();
    std::string initial;
    while (!accept(";")) {
      const std::string word = next();
      if (!in_word(word.front())) continue;
      const bool float_bits = word.starts_with("0f") || word.starts_with("0d");
      const std::uint64_t value =
          std::strtoull(word.c_str() + (float_bits ? 2 : 0), nullptr, float_bits ? 16 : 0);
      initial.append(reinterpret_cast<const char*>(&value), std::min(declared.element, sizeof(value)));
    }
    if (declared.bytes != 0)
      image_.globals.push_back({declared.name, declared.bytes, initial.substr(0, declared.bytes)});
  }

  Image::Kernel kernel() {
    Image::Kernel result;
    result.name = next();
    std::size_t offset = 0;
    while (!accept("{")) {
      const std::string word = next();
      if (word == ".param") {
        const Variable parameter = variable();
        const std::size_t align = parameter.bytes == parameter.element
                                      ? parameter.element
                                      : std::max(parameter.alignment, parameter.element);
        offset = (offset + align - 1) / align * align;
        result.parameters.push_back({offset, parameter.bytes});
        offset += parameter.bytes;
      } else if (word == ".maxntid") {
        result.max_threads = static_cast<int>(to_number(next()));
        while (accept(",")) result.max_threads *= static_cast<int>(to_number(next()));
      }
    }
    result.shared_bytes = body();
    return result;
  }

  /// Passes over a block whose brace is open, and gives the shared memory that it declares.
  int body() {
    std::size_t shared_bytes = 0;
    for (int depth = 1; depth > 0;) {
      if (accept(".shared")) shared_bytes += variable().bytes;
      const std::string word = next();
      if (word == "{") ++depth;
      if (word == "}") --depth;
    }
    return static_cast<int>(shared_bytes);
  }

  std::string_view rest_;
  std::string token_;
  Image image_;
};

}  // namespace

Image read_ptx(std::string_view text) { return PtxReader(text).read(); }

}  // namespace yoke::test::fake
