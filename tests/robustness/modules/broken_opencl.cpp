// An OpenCL driver that loads and has a platform, but fails when it is asked for devices, as one does whose
// kernel module is missing. With YOKE_TEST_NO_PLATFORM set, it has no platform either.

#include <CL/cl_icd.h>

#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

cl_int CL_API_CALL describe_platform(cl_platform_id /*platform*/, cl_platform_info key, std::size_t room,
                                     void* value, std::size_t* size) {
  const char* text = key == CL_PLATFORM_VERSION      ? "OpenCL 3.0 broken"
                     : key == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                                                     : "Broken";
  const std::size_t bytes = std::strlen(text) + 1;
  if (value != nullptr && room < bytes) return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, text, bytes);
  if (size != nullptr) *size = bytes;
  return CL_SUCCESS;
}

cl_int CL_API_CALL list_platforms(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  constexpr cl_int platform_not_found = -1001;
  if (std::getenv("YOKE_TEST_NO_PLATFORM") != nullptr) return platform_not_found;
  static cl_icd_dispatch functions{};
  functions.clGetPlatformInfo = describe_platform;
  functions.clGetDeviceIDs = [](auto, auto, auto, auto, auto) { return CL_OUT_OF_RESOURCES; };
  static const cl_icd_dispatch* platform = &functions;
  if (room > 0) *platforms = reinterpret_cast<cl_platform_id>(&platform);
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

}  // namespace

extern "C" void* CL_API_CALL clGetExtensionFunctionAddress(const char* name) {
  if (std::string_view(name) == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(&list_platforms);
  if (std::string_view(name) == "clGetPlatformInfo") return reinterpret_cast<void*>(&describe_platform);
  return nullptr;
}
