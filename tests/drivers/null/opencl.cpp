// An OpenCL library that does nothing, so that a benchmark measures only its caller. It reads plain kernel
// declarations from the source, to answer queries about arguments. It never frees a program.

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <sstream>
#include <string>
#include <vector>

#include "drivers/opencl_symbols.hpp"

struct _cl_kernel {
  struct Parameter {
    std::string type;
    std::string name;
    cl_kernel_arg_address_qualifier space = CL_KERNEL_ARG_ADDRESS_PRIVATE;
    cl_kernel_arg_type_qualifier qualifier = CL_KERNEL_ARG_TYPE_NONE;
  };

  std::string name;
  std::vector<Parameter> parameters;
};

struct _cl_program {
  std::string source;
  std::vector<_cl_kernel> kernels;
  cl_program older = nullptr;
};

namespace {

constexpr cl_ulong memory_bytes = cl_ulong{16} << 30;

template <class Handle>
Handle token() {
  return reinterpret_cast<Handle>(std::uintptr_t{0x1000});
}

template <class Handle>
Handle made(Handle handle, cl_int* status) {
  if (status != nullptr) *status = CL_SUCCESS;
  return handle;
}

template <class Handle>
cl_int give_one(Handle* handles, cl_uint* count = nullptr) {
  if (handles != nullptr) *handles = token<Handle>();
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

/// The three last parameters of an info query.
struct Reply {
  std::size_t room;
  void* value;
  std::size_t* size;

  [[nodiscard]] cl_int bytes(const void* data, std::size_t count) const {
    if (size != nullptr) *size = count;
    if (value == nullptr) return CL_SUCCESS;
    if (room < count) return CL_INVALID_VALUE;
    std::memcpy(value, data, count);
    return CL_SUCCESS;
  }

  template <class T>
  [[nodiscard]] cl_int of(const T& answer) const {
    return bytes(&answer, sizeof(T));
  }

  [[nodiscard]] cl_int text(const std::string& answer) const {
    return bytes(answer.c_str(), answer.size() + 1);
  }

  /// Zero, as wide as the caller expects.
  [[nodiscard]] cl_int zero() const {
    const std::vector<char> zeros(value != nullptr ? room : sizeof(cl_ulong));
    return bytes(zeros.data(), zeros.size());
  }
};

_cl_kernel::Parameter read_parameter(std::string text) {
  const bool pointer = text.find('*') != std::string::npos;
  std::replace(text.begin(), text.end(), '*', ' ');
  _cl_kernel::Parameter parameter;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (word == "const") {
      parameter.qualifier = pointer ? CL_KERNEL_ARG_TYPE_CONST : CL_KERNEL_ARG_TYPE_NONE;
    } else if (word == "global" || word == "__global" || word == "GLOBAL") {
      parameter.space = CL_KERNEL_ARG_ADDRESS_GLOBAL;
    } else if (word == "local" || word == "__local") {
      parameter.space = CL_KERNEL_ARG_ADDRESS_LOCAL;
    } else {
      parameter.type += parameter.name == "unsigned" ? "u" : parameter.name;
      parameter.name = word;
    }
  }
  if (parameter.type == "u") parameter.type = "uint";
  if (pointer) parameter.type += '*';
  return parameter;
}

cl_program make_program(const std::string& source, cl_int* status) {
  static std::atomic<cl_program> newest;
  auto* program = new _cl_program{source, {}, nullptr};
  program->older = newest.exchange(program);
  for (const std::string start : {"kernel void ", "KERNEL void "}) {
    for (std::size_t at = source.find(start); at != std::string::npos; at = source.find(start, at + 1)) {
      const std::size_t open = source.find('(', at);
      _cl_kernel kernel{source.substr(at + start.size(), open - at - start.size()), {}};
      std::istringstream list(source.substr(open + 1, source.find(')', open) - open - 1));
      for (std::string text; std::getline(list, text, ',');)
        kernel.parameters.push_back(read_parameter(text));
      program->kernels.push_back(kernel);
    }
  }
  return made(program, status);
}

}  // namespace

cl_int clGetPlatformIDs(cl_uint, cl_platform_id* platforms, cl_uint* count) {
  return give_one(platforms, count);
}

cl_int clGetDeviceIDs(cl_platform_id, cl_device_type type, cl_uint, cl_device_id* devices, cl_uint* count) {
  return (type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)) != 0 ? give_one(devices, count)
                                                                     : CL_DEVICE_NOT_FOUND;
}

cl_int clGetPlatformInfo(cl_platform_id, cl_platform_info key, size_t room, void* value, size_t* size) {
  return Reply{room, value, size}.text(key == CL_PLATFORM_VERSION ? "OpenCL 1.2 null" : "null");
}

cl_int clGetDeviceInfo(cl_device_id, cl_device_info key, size_t room, void* value, size_t* size) {
  const Reply reply{room, value, size};
  if (key == CL_DEVICE_NAME) return reply.text("Null OpenCL device");
  if (key == CL_DEVICE_VERSION) return reply.text("OpenCL 1.2 null");
  if (key == CL_DEVICE_OPENCL_C_VERSION) return reply.text("OpenCL C 1.2 null");
  if (key == CL_DEVICE_VENDOR || key == CL_DRIVER_VERSION || key == CL_DEVICE_EXTENSIONS)
    return reply.text("null");
  if (key == CL_DEVICE_PLATFORM) return reply.of(token<cl_platform_id>());
  if (key == CL_DEVICE_TYPE) return reply.of<cl_device_type>(CL_DEVICE_TYPE_GPU);
  if (key == CL_DEVICE_AVAILABLE || key == CL_DEVICE_COMPILER_AVAILABLE ||
      key == CL_DEVICE_LINKER_AVAILABLE || key == CL_DEVICE_ENDIAN_LITTLE ||
      key == CL_DEVICE_MAX_COMPUTE_UNITS || key == CL_DEVICE_HOST_UNIFIED_MEMORY) {
    return reply.of<cl_uint>(1);
  }
  if (key == CL_DEVICE_ADDRESS_BITS) return reply.of<cl_uint>(64);
  if (key == CL_DEVICE_MEM_BASE_ADDR_ALIGN) return reply.of<cl_uint>(1024);
  if (key == CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS) return reply.of<cl_uint>(3);
  if (key == CL_DEVICE_MAX_WORK_ITEM_SIZES) return reply.of<size_t[3]>({1024, 1024, 64});
  if (key == CL_DEVICE_MAX_WORK_GROUP_SIZE || key == CL_DEVICE_MAX_PARAMETER_SIZE)
    return reply.of<size_t>(1024);
  if (key == CL_DEVICE_GLOBAL_MEM_SIZE || key == CL_DEVICE_MAX_MEM_ALLOC_SIZE) return reply.of(memory_bytes);
  if (key == CL_DEVICE_LOCAL_MEM_SIZE || key == CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)
    return reply.of<cl_ulong>(65536);
  return reply.zero();
}

cl_context clCreateContext(const cl_context_properties*, cl_uint, const cl_device_id*,
                           void(CL_CALLBACK*)(const char*, const void*, size_t, void*), void*,
                           cl_int* status) {
  return made(token<cl_context>(), status);
}

cl_context clCreateContextFromType(const cl_context_properties*, cl_device_type,
                                   void(CL_CALLBACK*)(const char*, const void*, size_t, void*), void*,
                                   cl_int* status) {
  return made(token<cl_context>(), status);
}

cl_int clGetContextInfo(cl_context, cl_context_info key, size_t room, void* value, size_t* size) {
  const Reply reply{room, value, size};
  return key == CL_CONTEXT_DEVICES ? reply.of(token<cl_device_id>()) : reply.of<cl_uint>(1);
}

cl_command_queue clCreateCommandQueue(cl_context, cl_device_id, cl_command_queue_properties, cl_int* status) {
  return made(token<cl_command_queue>(), status);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context, cl_device_id, const cl_queue_properties*,
                                                    cl_int* status) {
  return made(token<cl_command_queue>(), status);
}

cl_int clGetCommandQueueInfo(cl_command_queue, cl_command_queue_info key, size_t room, void* value,
                             size_t* size) {
  const Reply reply{room, value, size};
  return key == CL_QUEUE_CONTEXT || key == CL_QUEUE_DEVICE ? reply.of(token<cl_context>()) : reply.zero();
}

cl_mem clCreateBuffer(cl_context, cl_mem_flags, size_t, void*, cl_int* status) {
  static std::atomic<std::uintptr_t> next{0x1000};
  return made(reinterpret_cast<cl_mem>(next += 16), status);
}

cl_mem clCreateSubBuffer(cl_mem, cl_mem_flags, cl_buffer_create_type, const void*, cl_int* status) {
  return clCreateBuffer(nullptr, 0, 0, nullptr, status);
}

cl_int clGetMemObjectInfo(cl_mem, cl_mem_info key, size_t room, void* value, size_t* size) {
  const Reply reply{room, value, size};
  return key == CL_MEM_CONTEXT ? reply.of(token<cl_context>()) : reply.zero();
}

cl_program clCreateProgramWithSource(cl_context, cl_uint count, const char** texts, const size_t* lengths,
                                     cl_int* status) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i) {
    source.append(texts[i], lengths != nullptr && lengths[i] != 0 ? lengths[i] : std::strlen(texts[i]));
  }
  return make_program(source, status);
}

cl_program clCreateProgramWithBinary(cl_context, cl_uint, const cl_device_id*, const size_t* lengths,
                                     const unsigned char** binaries, cl_int* statuses, cl_int* status) {
  return made(make_program(std::string(*binaries, *binaries + *lengths), status), statuses);
}

cl_program clLinkProgram(cl_context, cl_uint, const cl_device_id*, const char*, cl_uint,
                         const cl_program* programs, void(CL_CALLBACK*)(cl_program, void*), void*,
                         cl_int* status) {
  return made(*programs, status);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info key, size_t room, void* value, size_t* size) {
  const Reply reply{room, value, size};
  if (key == CL_PROGRAM_CONTEXT || key == CL_PROGRAM_DEVICES) return reply.of(token<cl_context>());
  if (key == CL_PROGRAM_NUM_KERNELS) return reply.of(program->kernels.size());
  if (key == CL_PROGRAM_BINARY_SIZES) return reply.of(program->source.size());
  if (key == CL_PROGRAM_BINARIES) {
    if (value != nullptr) program->source.copy(*static_cast<char**>(value), program->source.size());
    return Reply{0, nullptr, size}.of(value);
  }
  if (key != CL_PROGRAM_KERNEL_NAMES) return reply.of<cl_uint>(1);
  std::string names;
  for (const _cl_kernel& kernel : program->kernels) names += (names.empty() ? "" : ";") + kernel.name;
  return reply.text(names);
}

cl_int clGetProgramBuildInfo(cl_program, cl_device_id, cl_program_build_info, size_t room, void* value,
                             size_t* size) {
  return Reply{room, value, size}.zero();
}

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* status) {
  for (_cl_kernel& kernel : program->kernels) {
    if (kernel.name == name) return made(&kernel, status);
  }
  if (status != nullptr) *status = CL_INVALID_KERNEL_NAME;
  return nullptr;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count) {
  if (count != nullptr) *count = static_cast<cl_uint>(program->kernels.size());
  for (cl_uint i = 0; i < room && i < program->kernels.size(); ++i) kernels[i] = &program->kernels[i];
  return CL_SUCCESS;
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info key, size_t room, void* value, size_t* size) {
  const Reply reply{room, value, size};
  if (key == CL_KERNEL_FUNCTION_NAME) return reply.text(kernel->name);
  if (key == CL_KERNEL_CONTEXT) return reply.of(token<cl_context>());
  return key == CL_KERNEL_NUM_ARGS ? reply.of(static_cast<cl_uint>(kernel->parameters.size())) : reply.zero();
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info key, size_t room, void* value,
                          size_t* size) {
  if (index >= kernel->parameters.size()) return CL_INVALID_ARG_INDEX;
  const Reply reply{room, value, size};
  const _cl_kernel::Parameter& parameter = kernel->parameters[index];
  if (key == CL_KERNEL_ARG_ADDRESS_QUALIFIER) return reply.of(parameter.space);
  if (key == CL_KERNEL_ARG_ACCESS_QUALIFIER) return reply.of<cl_uint>(CL_KERNEL_ARG_ACCESS_NONE);
  if (key == CL_KERNEL_ARG_TYPE_QUALIFIER) return reply.of(parameter.qualifier);
  return reply.text(key == CL_KERNEL_ARG_TYPE_NAME ? parameter.type : parameter.name);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel, cl_device_id, cl_kernel_work_group_info key, size_t room,
                                void* value, size_t* size) {
  const Reply reply{room, value, size};
  if (key == CL_KERNEL_WORK_GROUP_SIZE) return reply.of<size_t>(1024);
  if (key == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE) return reply.of<size_t>(32);
  return key == CL_KERNEL_COMPILE_WORK_GROUP_SIZE ? reply.of<size_t[3]>({0, 0, 0}) : reply.zero();
}

cl_int clGetEventInfo(cl_event, cl_event_info, size_t room, void* value, size_t* size) {
  return Reply{room, value, size}.zero();
}

cl_int clGetEventProfilingInfo(cl_event, cl_profiling_info, size_t room, void* value, size_t* size) {
  return Reply{room, value, size}.zero();
}

cl_int clSetEventCallback(cl_event event, cl_int state, void(CL_CALLBACK* callback)(cl_event, cl_int, void*),
                          void* data) {
  callback(event, state, data);
  return CL_SUCCESS;
}

cl_int clEnqueueMarker(cl_command_queue, cl_event* event) { return give_one(event); }

cl_int clEnqueueMarkerWithWaitList(cl_command_queue, cl_uint, const cl_event*, cl_event* event) {
  return give_one(event);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue, cl_uint, const cl_event*, cl_event* event) {
  return give_one(event);
}

cl_int clEnqueueReadBuffer(cl_command_queue, cl_mem, cl_bool, size_t, size_t, void*, cl_uint, const cl_event*,
                           cl_event* event) {
  return give_one(event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue, cl_mem, cl_bool, size_t, size_t, const void*, cl_uint,
                            const cl_event*, cl_event* event) {
  return give_one(event);
}

cl_int clEnqueueCopyBuffer(cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t, cl_uint, const cl_event*,
                           cl_event* event) {
  return give_one(event);
}

cl_int clEnqueueFillBuffer(cl_command_queue, cl_mem, const void*, size_t, size_t, size_t, cl_uint,
                           const cl_event*, cl_event* event) {
  return give_one(event);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue, cl_kernel, cl_uint, const size_t*, const size_t*,
                              const size_t*, cl_uint, const cl_event*, cl_event* event) {
  return give_one(event);
}
