#include <yoke/program.hpp>

#include <yoke/bundle.hpp>

#include "backends/cuda/demangle.hpp"
#include "backends/cuda/language.hpp"
#include "backends/cuda/nvrtc.hpp"
#include "runtime/program/bundle_format.hpp"
#include "runtime/program/program_state.hpp"

namespace yoke {
namespace {

std::vector<Signature> sorted_signatures(detail::ProgramImage image) {
  detail::sort_kernels(image.kernels);
  return detail::signatures_of(image.kernels);
}

std::vector<Signature> inspect_source(const detail::Source& source, const CompileOptions& options) {
  return sorted_signatures(detail::compile_with_second_try(source, [&](const detail::Source& form) {
    return detail::cuda::compile_source(form, options.instantiate, std::nullopt).image;
  }));
}

}  // namespace

std::vector<Signature> inspect(std::string_view source, const CompileOptions& options) {
  return inspect_source(detail::load_source(source, options, detail::cuda::Language()), options);
}

std::vector<Signature> inspect_file(const Path& path, const CompileOptions& options) {
  return inspect_source(detail::load_source_file(path.utf8(), options, detail::cuda::Language()), options);
}

std::vector<std::string> inspect_file_templates(const Path& path, const CompileOptions& options) {
  return detail::kernel_templates(detail::load_source_file(path.utf8(), options, detail::cuda::Language()));
}

std::vector<Signature> inspect_binary(detail::BinaryBytes bytes) {
  if (detail::is_bundle(bytes.bytes)) return inspect_bundle(bytes).kernels;
  const detail::cuda::BinaryContents contents =
      detail::cuda::read_binary(detail::cuda::tidy_binary(std::string(bytes.bytes)));
  if (!contents.readable) {
    detail::cuda::refuse_binary(
        "is a fatbin whose code is compressed. Load it on a device to list its kernels");
  }
  detail::ProgramImage image = detail::cuda::describe_binary({}, contents);
  detail::cuda::tell_overloads_apart(image.kernels);
  return sorted_signatures(std::move(image));
}

}  // namespace yoke
