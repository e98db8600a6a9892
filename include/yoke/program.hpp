#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <yoke/detail/shared.hpp>
#include <yoke/device.hpp>
#include <yoke/export.hpp>
#include <yoke/kernel.hpp>
#include <yoke/path.hpp>
#include <yoke/signature.hpp>
#include <yoke/view.hpp>

namespace yoke {

namespace detail {

class ProgramState;
struct ProgramAccess;

// A parameter that takes any contiguous range of bytes or characters.
struct BinaryBytes {
  template <class Range>
    requires requires(const Range& range) { requires sizeof(*range.data()) == 1; }
  BinaryBytes(const Range& range)  // NOLINT(*-explicit-*)
      : bytes(static_cast<const char*>(static_cast<const void*>(range.data())), range.size()) {}
  template <class Byte, std::size_t Size>
    requires(sizeof(Byte) == 1)
  BinaryBytes(const Byte (&array)[Size]) : BinaryBytes(std::span(array)) {}  // NOLINT(*-explicit-*)
  // PTX as a C string. An array has its own size, since a binary holds zeros.
  template <class Text>
    requires(std::is_same_v<Text, const char*> || std::is_same_v<Text, char*>)
  BinaryBytes(const Text& text) : bytes(text != nullptr ? text : "") {}  // NOLINT(*-explicit-*)

  std::string_view bytes;
};

}  // namespace detail

/// What the compiler is told beside the source. All of it is part of the cache's key.
struct CompileOptions {
  /// "NAME" or "NAME=value". The value is taken as it stands, with any spaces and quotes.
  std::vector<std::string> defines{};
  /// Searched in order, after the including file's own folder. In UTF-8.
  std::vector<std::string> include_dirs{};
  /// For the compiler: "--use_fast_math", "-cl-std=CL2.0". A string may hold several: "-DA=1 -UB".
  std::vector<std::string> flags{};
  /// Instances of CUDA kernel templates to compile with the rest: "scale<float, 4>".
  std::vector<std::string> instantiate{};
};

/// A shared handle to compiled code that is loaded on a device. Any thread may use it.
class YOKE_API Program {
 public:
  /// No program. Using it throws `invalid_argument`.
  Program() noexcept = default;

  /// The kernel of this name: "saxpy", "physics::step", or with its parameters for an overload, "fill(int*)".
  /// An instance of a CUDA template that was not in `instantiate` is compiled now, and sees what is written
  /// to the program's globals. Throws `compile`, or `invalid_argument` with the names that exist, or if such
  /// an instance would write a global that anything else uses.
  [[nodiscard]] Kernel kernel(std::string_view name) const;

  /// The kernels that were compiled with the program, sorted by name.
  [[nodiscard]] std::vector<std::string> kernel_names() const;
  /// The signatures of those kernels, in the same order.
  [[nodiscard]] std::vector<Signature> signatures() const;

  /// A `__device__` or `__constant__` variable of a CUDA program. The view keeps the variable alive. Throws
  /// `invalid_argument` if there is none of this name, if it is not a whole number of `T`, or if an instance
  /// that was compiled on demand writes it.
  template <class T>
  [[nodiscard]] View<T> global(std::string_view name) const {
    return View<T>(global_region(name, sizeof(T)));
  }

  /// A cubin or PTX, or the OpenCL driver's binary. `load_binary` takes it, but can check less than the
  /// source.
  [[nodiscard]] std::vector<std::byte> binary() const;

  /// A bundle for this program's device (see <yoke/bundle.hpp>), with the source if that can be stored.
  /// Throws `unavailable` if it would hold neither source nor code.
  [[nodiscard]] std::vector<std::byte> bundle() const;

  /// The compiler's warnings.
  [[nodiscard]] const std::string& log() const;

  /// Whether the kernel cache supplied the program, so that no compiler ran.
  [[nodiscard]] bool from_cache() const;

  /// The device on which it is loaded.
  [[nodiscard]] Device device() const;

 private:
  friend struct detail::ProgramAccess;

  [[nodiscard]] detail::SharedRegion global_region(std::string_view name, std::size_t element_bytes) const;

  detail::Shared<detail::ProgramState> state_;
};

/// Compiles CUDA C++ for a CUDA device and OpenCL C for an OpenCL device; a source that includes
/// <yoke/kernel.h> suits both. Throws `compile` with the compiler's log, `unavailable` if there is no
/// compiler that fits the device, or `invalid_argument` for a bad option.
[[nodiscard]] YOKE_API Program compile(const Device& device, std::string_view source,
                                       const CompileOptions& options = {});

/// The same for a file, which may also be in UTF-16, or in UTF-32 with a byte-order mark. Throws
/// `invalid_argument` if it cannot be read.
[[nodiscard]] YOKE_API Program compile_file(const Device& device, const Path& path,
                                            const CompileOptions& options = {});

/// A file whose bytes are part of the host program. Its name is relative, with '/' between folders.
struct EmbeddedFile {
  /// What `compile_embedded` and an `#include` call it.
  std::string_view name;
  /// The file's contents, which the struct does not own.
  std::string_view bytes;
};

/// The same for the one of `files` that has this name. An include is looked for among them first: beside the
/// file that includes it, and then from their root. Throws `invalid_argument`, with the names, if there is no
/// such file.
[[nodiscard]] YOKE_API Program compile_embedded(const Device& device, std::span<const EmbeddedFile> files,
                                                std::string_view name, const CompileOptions& options = {});

/// Loads a bundle; or a cubin, a fatbin or PTX on a CUDA device; or the driver's own binary on an OpenCL
/// device. Throws `compile` if it is damaged or does not suit the device.
[[nodiscard]] YOKE_API Program load_binary(const Device& device, detail::BinaryBytes bytes);

/// The kernels of a CUDA source, sorted by name. It needs NVRTC, but no device or driver. A flag such as
/// "-arch=sm_90" chooses the architecture. Throws as `compile` does.
[[nodiscard]] YOKE_API std::vector<Signature> inspect(std::string_view source,
                                                      const CompileOptions& options = {});
/// The same for a file. Throws `invalid_argument` if it cannot be read.
[[nodiscard]] YOKE_API std::vector<Signature> inspect_file(const Path& path,
                                                           const CompileOptions& options = {});

/// The names of the kernel templates in a CUDA file and its includes, sorted: "scale". No compiler lists a
/// template that has no instance, so they are read from the text, in every branch of an `#if`. It needs no
/// library. Throws `invalid_argument` for a file or an option that cannot be used.
[[nodiscard]] YOKE_API std::vector<std::string> inspect_file_templates(const Path& path,
                                                                       const CompileOptions& options = {});

/// The kernels of a bundle, a cubin, a fatbin or PTX, read with no library at all. Throws `compile` if it is
/// damaged, or is a fatbin with only compressed code.
[[nodiscard]] YOKE_API std::vector<Signature> inspect_binary(detail::BinaryBytes bytes);

}  // namespace yoke
