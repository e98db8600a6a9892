// An OpenCL 1.1 driver with one device. As in real ones of that age, its table has no later function, so the
// loader would jump through a null slot.

#include <CL/cl_icd.h>

#include <cstring>
#include <string_view>

namespace {

struct Object {
  const cl_icd_dispatch* dispatch;
};

const cl_icd_dispatch* table();

template <class Handle>
Handle the_only() {
  static Object object{table()};
  return reinterpret_cast<Handle>(&object);
}

struct Answer {
  std::size_t room;
  void* value;
  std::size_t* size;

  cl_int bytes(const void* data, std::size_t count) const {
    if (value != nullptr && room < count) return CL_INVALID_VALUE;
    if (value != nullptr) std::memcpy(value, data, count);
    if (size != nullptr) *size = count;
    return CL_SUCCESS;
  }
  cl_int text(const char* string) const { return bytes(string, std::strlen(string) + 1); }
  template <class Handle>
  cl_int handle() const {
    const auto only = the_only<Handle>();
    return bytes(&only, sizeof(Handle));
  }
};

// The keys of all info queries are distinct, so one function serves them all.
template <class Handle>
cl_int CL_API_CALL get_info(Handle /*object*/, cl_uint key, std::size_t room, void* value,
                            std::size_t* size) {
  const Answer answer{room, value, size};
  const cl_uint one = 1;
  switch (key) {
    case CL_PLATFORM_VERSION:
    case CL_DEVICE_VERSION:
      return answer.text("OpenCL 1.1 old");
    case CL_PLATFORM_NAME:
    case CL_DEVICE_NAME:
    case CL_PLATFORM_ICD_SUFFIX_KHR:
      return answer.text("Old");
    case CL_PLATFORM_EXTENSIONS:
    case CL_DEVICE_EXTENSIONS:
      return answer.text("cl_khr_icd");
    case CL_DEVICE_PLATFORM:
      return answer.handle<cl_platform_id>();
    case CL_CONTEXT_NUM_DEVICES:
    case CL_PROGRAM_NUM_DEVICES:
      return answer.bytes(&one, sizeof one);
    case CL_CONTEXT_DEVICES:
    case CL_PROGRAM_DEVICES:
    case CL_QUEUE_DEVICE:
      return answer.handle<cl_device_id>();
    case CL_QUEUE_CONTEXT:
    case CL_MEM_CONTEXT:
    case CL_PROGRAM_CONTEXT:
    case CL_KERNEL_CONTEXT:
      return answer.handle<cl_context>();
    default:
      return CL_INVALID_VALUE;
  }
}

template <class Handle>
cl_int CL_API_CALL list(cl_uint room, Handle* handles, cl_uint* count) {
  if (room > 0) *handles = the_only<Handle>();
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

template <class Handle>
Handle create(cl_int* status) {
  if (status != nullptr) *status = CL_SUCCESS;
  return the_only<Handle>();
}

const cl_icd_dispatch* table() {
  static const cl_icd_dispatch functions = [] {
    cl_icd_dispatch t{};
    t.clGetPlatformInfo = get_info;
    t.clGetDeviceInfo = get_info;
    t.clGetContextInfo = get_info;
    t.clGetCommandQueueInfo = get_info;
    t.clGetMemObjectInfo = get_info;
    t.clGetProgramInfo = get_info;
    t.clGetKernelInfo = get_info;
    t.clGetDeviceIDs = [](auto, auto, auto room, auto devices, auto count) {
      return list(room, devices, count);
    };
    t.clCreateContext = [](auto, auto, auto, auto, auto, auto status) { return create<cl_context>(status); };
    t.clCreateCommandQueue = [](auto, auto, auto, auto status) { return create<cl_command_queue>(status); };
    t.clCreateBuffer = [](auto, auto, auto, auto, auto status) { return create<cl_mem>(status); };
    t.clCreateProgramWithSource = [](auto, auto, auto, auto, auto status) {
      return create<cl_program>(status);
    };
    t.clCreateKernel = [](auto, auto, auto status) { return create<cl_kernel>(status); };
    const auto succeed = [](auto) { return CL_SUCCESS; };
    t.clReleaseContext = succeed;
    t.clReleaseCommandQueue = succeed;
    t.clReleaseMemObject = succeed;
    t.clReleaseProgram = succeed;
    t.clReleaseKernel = succeed;
    return t;
  }();
  return &functions;
}

}  // namespace

extern "C" void* CL_API_CALL clGetExtensionFunctionAddress(const char* name) {
  if (std::string_view(name) == "clIcdGetPlatformIDsKHR")
    return reinterpret_cast<void*>(&list<cl_platform_id>);
  if (std::string_view(name) == "clGetPlatformInfo")
    return reinterpret_cast<void*>(table()->clGetPlatformInfo);
  return nullptr;
}
