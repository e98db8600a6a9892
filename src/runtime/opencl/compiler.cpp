#include "runtime/program/compiler.hpp"

#include <optional>
#include <utility>

#include <yoke/cl.hpp>
#include <yoke/error.hpp>

#include "core/os.hpp"
#include "runtime/opencl/device.hpp"
#include "runtime/opencl/module.hpp"
#include "runtime/opencl/signatures.hpp"
#include "runtime/program/compile_error.hpp"
#include "runtime/source/render.hpp"
#include "runtime/source/text.hpp"

namespace yoke::detail::opencl {
namespace {

constexpr const char* argument_info_option = "-cl-kernel-arg-info";

std::string build_options(const Source& source) {
  std::vector<std::string> options = source.flags;
  options.emplace_back(argument_info_option);
  for (const std::string& folder : source.search_folders) {
    // No quoting suits every driver.
    if (folder.find_first_of(" \t\"'") == std::string::npos) options.push_back("-I" + folder);
  }
  return join(options, " ");
}

bool is_refusal(const Error& error) {
  const auto status = static_cast<cl::Result>(error.code());
  return status == cl::Result::build_program_failure || status == cl::Result::invalid_build_options ||
         status == cl::Result::invalid_binary;
}

class Compiler final : public backend::Compiler {
 public:
  explicit Compiler(Device& device) : device_(device) {}

  const Language& language() const override { return language_; }

  std::string target() const override { return "opencl " + device_.description().name; }

  std::string identity() const override {
    const DeviceProperties& device = device_.description().properties;
    return join({target(), device.platform, device.driver_version,
                 cl::get_platform_info<cl::PlatformInfo::version>(device_.platform()),
                 cl::get_device_info<cl::DeviceInfo::version>(device_.handle()),
                 // These change what two of the drivers compile.
                 os::environment("POCL_EXTRA_BUILD_FLAGS"), os::environment("OCLGRIND_BUILD_OPTIONS")},
                "\n");
  }

  backend::Built build(const Source& source, const std::vector<std::string>& instances) const override {
    if (!instances.empty()) {
      throw Error(ErrorKind::invalid_argument,
                  "cannot instantiate '" + instances.front() + "': OpenCL C has no templates. Use defines");
    }
    const FlatSource flat(source);
    const std::string options = build_options(source);
    Owned<cl::Program> program = cl::create_program_with_source(device_.context(), {flat.text()});
    const std::optional<Error> refusal = try_build(program, options);
    const std::string log =
        flat.relocate(cl::get_program_build_info<cl::ProgramBuildInfo::log>(program, device_.handle()));
    if (refusal) throw_compile_error(source, Backend::opencl, log, *refusal);

    std::vector<KernelEntry> kernels =
        read_kernels(program, device_.handle(), [&](const std::string& probes) {
          Owned<cl::Program> probed =
              cl::create_program_with_source(device_.context(), {flat.text() + probes});
          // The warnings have been given once, and some drivers print their count.
          return try_build(probed, options + " -w") ? Owned<cl::Program>() : std::move(probed);
        });
    return {{{}, std::move(kernels), {}, std::string(trim(log))},
            std::make_shared<Module>(device_, std::move(program))};
  }

  std::shared_ptr<backend::Module> load(const ProgramImage& image) const override {
    return load_module(image.binary);
  }

  backend::Built load_binary(std::string bytes) const override {
    const std::shared_ptr<Module> module = load_module(bytes);
    std::vector<KernelEntry> kernels = read_kernels(module->handle(), device_.handle(),
                                                    [](const std::string&) { return Owned<cl::Program>(); });
    return {{std::move(bytes), std::move(kernels)}, module};
  }

 private:
  // The error, if the fault is the program's and not the driver's.
  std::optional<Error> try_build(cl::Program program, const std::string& options) const {
    try {
      cl::build_program(program, {device_.handle()}, options);
      return std::nullopt;
    } catch (const Error& error) {
      if (!is_refusal(error)) throw;
      return error;
    }
  }

  std::shared_ptr<Module> load_module(const std::string& binary) const {
    try {
      Owned<cl::Program> program =
          cl::create_program_with_binary(device_.context(), {device_.handle()}, {Bytes(binary)});
      cl::build_program(program, {device_.handle()}, argument_info_option);
      return std::make_shared<Module>(device_, std::move(program));
    } catch (const Error& error) {
      if (!is_refusal(error)) throw;
      throw Error(ErrorKind::compile,
                  "the binary does not load on " + device_.description().name +
                      ", which takes only what its own driver made: " + error.what(),
                  error.code(), error.call());
    }
  }

  Device& device_;
  Language language_;
};

}  // namespace

std::unique_ptr<backend::Compiler> Device::make_compiler() { return std::make_unique<Compiler>(*this); }

}  // namespace yoke::detail::opencl
