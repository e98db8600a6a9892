#include "drivers/fake_cuda/module.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>

#include "drivers/fake_cuda/memory.hpp"
#include "drivers/fake_cuda/stream.hpp"

namespace yoke::test::fake {
namespace {

struct Module : Object {
  void close() override {
    for (const auto& [name, part] : parts) remove_object(part->handle);
  }

  std::map<std::string, std::shared_ptr<Object>> parts;
  std::vector<CUfunction> functions;
};

std::shared_ptr<Function> make_function(const Image::Kernel& kernel) {
  auto function = std::make_shared<Function>();
  function->kernel = kernel;
  function->attributes = {
      {CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel.max_threads},
      {CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, kernel.shared_bytes},
      {CU_FUNC_ATTRIBUTE_NUM_REGS, kernel.registers},
      {CU_FUNC_ATTRIBUTE_PTX_VERSION, driver().settings.sm},
      {CU_FUNC_ATTRIBUTE_BINARY_VERSION, driver().settings.sm},
      {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, plain_shared_bytes - kernel.shared_bytes}};
  return function;
}

CUmodule load_module(const void* data) {
  const auto context = current_context();
  const Image image = read_image(data);
  // Kernels compute nothing here, so yoke must do without its own and use the driver's copies and fills.
  for (const Image::Kernel& kernel : image.kernels) {
    require(!kernel.name.starts_with("yoke_builtin_"), CUDA_ERROR_NOT_SUPPORTED);
  }
  auto module = std::make_shared<Module>();
  for (const Image::Global& global : image.globals) {
    const auto memory = allocate(Memory::device, global.bytes, nullptr, context);
    std::memset(memory->data, 0, global.bytes);
    std::memcpy(memory->data, global.initial.data(), global.initial.size());
    module->parts[global.name] = memory;
  }
  auto* const handle = add<CUmodule>(module, "module", context);
  for (const Image::Kernel& kernel : image.kernels) {
    const auto function = make_function(kernel);
    function->module = handle;
    module->functions.push_back(add<CUfunction>(function, nullptr, context));
    module->parts[kernel.name] = function;
  }
  for (const auto* names : {&image.textures, &image.surfaces}) {
    for (const std::string& name : *names)
      add_object(module->parts[name] = std::make_shared<Reference>(), nullptr, context);
  }
  return handle;
}

template <class T>
std::shared_ptr<T> find_part(CUmodule handle, const char* name) {
  const auto module = find<Module>(handle);
  const auto found = module->parts.find(&at(name));
  auto part = found != module->parts.end() ? std::dynamic_pointer_cast<T>(found->second) : nullptr;
  require(part != nullptr, CUDA_ERROR_NOT_FOUND);
  return part;
}

CUresult load_data(const char* function, CUmodule* module, const void* image) {
  return api(function, [&] {
    require(module != nullptr);
    *module = load_module(image);
  });
}

}  // namespace
}  // namespace yoke::test::fake

using fake::Function;

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return fake::load_data(__func__, module, image);
}

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) {
  return fake::load_data(__func__, module, image);
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned, CUjit_option*, void**) {
  return fake::load_data(__func__, module, image);
}

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  return api(__func__, [&] {
    std::ifstream file(&at(path), std::ios::binary);
    require(file.is_open(), CUDA_ERROR_FILE_NOT_FOUND);
    at(module) = fake::load_module(std::string(std::istreambuf_iterator<char>(file), {}).c_str());
  });
}

CUresult cuModuleUnload(CUmodule module) {
  return api(__func__, Call::release, [&] {
    fake::finish_context(*fake::find<fake::Module>(module)->context);
    fake::remove_object(module);
  });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return api(__func__, [&] {
    at(function) = static_cast<CUfunction>(fake::find_part<Function>(module, name)->handle);
  });
}

CUresult cuModuleGetFunctionCount(unsigned* count, CUmodule module) {
  return api(__func__,
             [&] { at(count) = static_cast<unsigned>(fake::find<fake::Module>(module)->functions.size()); });
}

CUresult cuModuleEnumerateFunctions(CUfunction* functions, unsigned count, CUmodule handle) {
  return api(__func__, [&] {
    const auto module = fake::find<fake::Module>(handle);
    std::copy_n(module->functions.begin(), std::min<std::size_t>(count, module->functions.size()),
                &at(functions));
  });
}

CUresult cuModuleGetGlobal_v2(CUdeviceptr* address, size_t* bytes, CUmodule module, const char* name) {
  return api(__func__, [&] {
    const auto memory = fake::find_part<fake::Memory>(module, name);
    if (address != nullptr) *address = memory->address;
    if (bytes != nullptr) *bytes = memory->bytes;
  });
}

CUresult cuModuleGetTexRef(CUtexref* texture, CUmodule module, const char* name) {
  return api(__func__, [&] {
    at(texture) = static_cast<CUtexref>(fake::find_part<fake::Reference>(module, name)->handle);
  });
}

CUresult cuModuleGetSurfRef(CUsurfref* surface, CUmodule module, const char* name) {
  return api(__func__, [&] {
    at(surface) = static_cast<CUsurfref>(fake::find_part<fake::Reference>(module, name)->handle);
  });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  return api(__func__, [&] { at(value) = fake::find<Function>(function)->attributes[attribute]; });
}

CUresult cuFuncSetAttribute(CUfunction handle, CUfunction_attribute attribute, int value) {
  return api(__func__, [&] {
    const auto function = fake::find<Function>(handle);
    require(attribute >= CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
    require(attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES ||
            value <= fake::max_shared_bytes - function->kernel.shared_bytes);
    function->attributes[attribute] = value;
  });
}

CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config) {
  return api(__func__,
             [&] { require(fake::find<Function>(function) && config <= CU_FUNC_CACHE_PREFER_EQUAL); });
}

CUresult cuFuncSetSharedMemConfig(CUfunction function, CUsharedconfig) {
  return api(__func__, [&] { fake::find<Function>(function); });
}

CUresult cuFuncGetModule(CUmodule* module, CUfunction function) {
  return api(__func__, [&] { at(module) = fake::find<Function>(function)->module; });
}

CUresult cuFuncGetName(const char** name, CUfunction function) {
  return api(__func__, [&] { at(name) = fake::find<Function>(function)->kernel.name.c_str(); });
}

CUresult cuFuncLoad(CUfunction function) {
  return api(__func__, [&] { fake::find<Function>(function); });
}

CUresult cuFuncGetParamInfo(CUfunction handle, size_t index, size_t* offset, size_t* bytes) {
  return api(__func__, [&] {
    const auto function = fake::find<Function>(handle);
    require(index < function->kernel.parameters.size());
    at(offset) = function->kernel.parameters[index].offset;
    if (bytes != nullptr) *bytes = function->kernel.parameters[index].bytes;
  });
}
