#include <cstdio>

#include "drivers/cuda_attributes.hpp"
#include "drivers/fake_cuda/driver.hpp"

namespace {

/// An entry point about one device, which answers after a fault too.
template <class Body>
CUresult device_api(const char* function, CUdevice device, const Body& body) {
  return api(function, Call::unaffected, [&] {
    fake::require_device(device);
    body();
  });
}

CUresult device_text(const char* function, const char* prefix, const char* suffix, char* text, int size,
                     CUdevice device) {
  return device_api(function, device, [&] {
    require(text != nullptr && size > 0);
    std::snprintf(text, static_cast<std::size_t>(size), "%s%d%s", prefix, device, suffix);
  });
}

CUresult describe_status(const char* function, const char** text) {
  return api(function, Call::before_init, [&] { at(text) = "a status of the fake driver"; });
}

}  // namespace

CUresult cuGetErrorName(CUresult, const char** name) { return describe_status(__func__, name); }
CUresult cuGetErrorString(CUresult, const char** text) { return describe_status(__func__, text); }

CUresult cuInit(unsigned flags) {
  return api(__func__, Call::before_init, [&] {
    require(flags == 0);
    require(fake::driver().settings.devices > 0, CUDA_ERROR_NO_DEVICE);
    fake::driver().initialised = true;
  });
}

CUresult cuDriverGetVersion(int* version) {
  return api(__func__, Call::before_init, [&] { at(version) = fake::driver().settings.version; });
}

CUresult cuDeviceGetCount(int* count) {
  return api(__func__, Call::unaffected, [&] { at(count) = fake::driver().settings.devices; });
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return device_api(__func__, ordinal, [&] { at(device) = ordinal; });
}

CUresult cuDeviceGetName(char* name, int size, CUdevice device) {
  return device_text(__func__, "Fake CUDA device ", "", name, size, device);
}

CUresult cuDeviceGetPCIBusId(char* id, int size, CUdevice device) {
  return device_text(__func__, "0000:0", ":00.0", id, size, device);
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  return device_api(__func__, device, [&] { std::memset(&at(uuid), 'a' + device, sizeof(CUuuid)); });
}

CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice device) { return cuDeviceGetUuid(uuid, device); }

CUresult cuDeviceTotalMem_v2(size_t* bytes, CUdevice device) {
  return device_api(__func__, device, [&] { at(bytes) = fake::driver().settings.capacity_bytes; });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return device_api(__func__, device, [&] {
    require(attribute > 0 && attribute < CU_DEVICE_ATTRIBUTE_MAX);
    const int sm = fake::driver().settings.sm;
    at(value) = yoke::test::device_attribute(attribute);
    if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) *value = sm / 10;
    if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) *value = sm % 10;
    if (attribute == CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH) *value = sm >= 90 ? 1 : 0;
    if (attribute == CU_DEVICE_ATTRIBUTE_PCI_BUS_ID) *value = device;
  });
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  return device_api(__func__, device, [&] {
    at(major) = fake::driver().settings.sm / 10;
    at(minor) = fake::driver().settings.sm % 10;
  });
}

CUresult cuDeviceGetProperties(CUdevprop* properties, CUdevice device) {
  return device_api(__func__, device, [&] {
    const auto get = yoke::test::device_attribute;
    at(properties) = {get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                      {get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X), get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                       get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)},
                      {get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X), get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
                       get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)},
                      get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
                      get(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY),
                      get(CU_DEVICE_ATTRIBUTE_WARP_SIZE),
                      get(CU_DEVICE_ATTRIBUTE_MAX_PITCH),
                      get(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK),
                      get(CU_DEVICE_ATTRIBUTE_CLOCK_RATE),
                      get(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT)};
  });
}

CUresult cuDeviceCanAccessPeer(int* possible, CUdevice device, CUdevice peer) {
  return device_api(__func__, device, [&] {
    fake::require_device(peer);
    at(possible) = device != peer && fake::driver().settings.peers ? 1 : 0;
  });
}
