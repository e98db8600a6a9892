#include <algorithm>

#include "drivers/fake_cuda/memory.hpp"
#include "drivers/fake_cuda/module.hpp"

namespace {

using fake::Reference;

template <class Body>
CUresult reference_api(const char* function, void* handle, const Body& body) {
  return api(function, [&] { body(*fake::find<Reference>(handle)); });
}

template <class T>
CUresult set_field(const char* function, void* handle, T Reference::*field, T value) {
  return reference_api(function, handle, [&](Reference& reference) { reference.*field = value; });
}

template <class T>
CUresult get_field(const char* function, void* handle, T Reference::*field, T* value) {
  return reference_api(function, handle, [&](Reference& reference) { at(value) = reference.*field; });
}

template <class T>
CUresult get_binding(const char* function, void* handle, T Reference::*field, T* value) {
  return reference_api(function, handle, [&](Reference& reference) {
    require(reference.*field != T{});
    at(value) = reference.*field;
  });
}

CUresult bind_array(const char* function, void* handle, CUarray array) {
  return reference_api(function, handle, [&](Reference& reference) {
    const CUDA_ARRAY3D_DESCRIPTOR descriptor = fake::find<fake::Array>(array)->descriptor;
    reference.format = descriptor.Format;
    reference.channels = static_cast<int>(descriptor.NumChannels);
    reference.array = array;
    reference.address = 0;
  });
}

void bind_address(Reference& reference, CUdeviceptr address, std::size_t bytes) {
  fake::locate(address, bytes);
  reference.address = address;
  reference.array = nullptr;
}

CUaddress_mode& address_mode(Reference& reference, int dimension) {
  require(dimension >= 0 && dimension < 3);
  return reference.address_modes[static_cast<std::size_t>(dimension)];
}

}  // namespace

CUresult cuTexRefSetArray(CUtexref texture, CUarray array, unsigned) {
  return bind_array(__func__, texture, array);
}
CUresult cuSurfRefSetArray(CUsurfref surface, CUarray array, unsigned) {
  return bind_array(__func__, surface, array);
}

CUresult cuTexRefGetArray(CUarray* array, CUtexref texture) {
  return get_binding(__func__, texture, &Reference::array, array);
}

CUresult cuSurfRefGetArray(CUarray* array, CUsurfref surface) {
  return get_binding(__func__, surface, &Reference::array, array);
}

CUresult cuTexRefSetAddress_v2(size_t* offset, CUtexref texture, CUdeviceptr address, size_t bytes) {
  return reference_api(__func__, texture, [&](Reference& reference) {
    bind_address(reference, address, bytes);
    if (offset != nullptr) *offset = address % 512;
  });
}

CUresult cuTexRefSetAddress2D_v3(CUtexref texture, const CUDA_ARRAY_DESCRIPTOR* descriptor,
                                 CUdeviceptr address, size_t pitch) {
  return reference_api(__func__, texture, [&](Reference& reference) {
    bind_address(reference, address, pitch * at(descriptor).Height);
  });
}

CUresult cuTexRefGetAddress_v2(CUdeviceptr* address, CUtexref texture) {
  return get_binding(__func__, texture, &Reference::address, address);
}

CUresult cuTexRefSetFormat(CUtexref texture, CUarray_format format, int channels) {
  return reference_api(__func__, texture, [&](Reference& reference) {
    reference.format = format;
    reference.channels = channels;
  });
}

CUresult cuTexRefGetFormat(CUarray_format* format, int* channels, CUtexref texture) {
  return reference_api(__func__, texture, [&](Reference& reference) {
    at(format) = reference.format;
    at(channels) = reference.channels;
  });
}

CUresult cuTexRefSetAddressMode(CUtexref texture, int dimension, CUaddress_mode mode) {
  return reference_api(__func__, texture,
                       [&](Reference& reference) { address_mode(reference, dimension) = mode; });
}

CUresult cuTexRefGetAddressMode(CUaddress_mode* mode, CUtexref texture, int dimension) {
  return reference_api(__func__, texture,
                       [&](Reference& reference) { at(mode) = address_mode(reference, dimension); });
}

CUresult cuTexRefSetMipmapLevelClamp(CUtexref texture, float low, float high) {
  return set_field(__func__, texture, &Reference::clamp, {low, high});
}

CUresult cuTexRefGetMipmapLevelClamp(float* low, float* high, CUtexref texture) {
  return reference_api(__func__, texture, [&](Reference& reference) {
    at(low) = reference.clamp[0];
    at(high) = reference.clamp[1];
  });
}

CUresult cuTexRefSetBorderColor(CUtexref texture, float* colour) {
  return reference_api(__func__, texture,
                       [&](Reference& reference) { std::copy_n(&at(colour), 4, reference.border.begin()); });
}

CUresult cuTexRefGetBorderColor(float* colour, CUtexref texture) {
  return reference_api(__func__, texture,
                       [&](Reference& reference) { std::copy_n(reference.border.begin(), 4, &at(colour)); });
}

CUresult cuTexRefSetMaxAnisotropy(CUtexref texture, unsigned value) {
  return set_field(__func__, texture, &Reference::anisotropy, value);
}

CUresult cuTexRefGetMaxAnisotropy(int* value, CUtexref texture) {
  return reference_api(__func__, texture,
                       [&](Reference& reference) { at(value) = static_cast<int>(reference.anisotropy); });
}

CUresult cuTexRefSetFilterMode(CUtexref texture, CUfilter_mode value) {
  return set_field(__func__, texture, &Reference::filter, value);
}

CUresult cuTexRefGetFilterMode(CUfilter_mode* value, CUtexref texture) {
  return get_field(__func__, texture, &Reference::filter, value);
}

CUresult cuTexRefSetMipmapFilterMode(CUtexref texture, CUfilter_mode value) {
  return set_field(__func__, texture, &Reference::mipmap_filter, value);
}

CUresult cuTexRefGetMipmapFilterMode(CUfilter_mode* value, CUtexref texture) {
  return get_field(__func__, texture, &Reference::mipmap_filter, value);
}

CUresult cuTexRefSetMipmapLevelBias(CUtexref texture, float value) {
  return set_field(__func__, texture, &Reference::bias, value);
}

CUresult cuTexRefGetMipmapLevelBias(float* value, CUtexref texture) {
  return get_field(__func__, texture, &Reference::bias, value);
}

CUresult cuTexRefSetFlags(CUtexref texture, unsigned value) {
  return set_field(__func__, texture, &Reference::flags, value);
}

CUresult cuTexRefGetFlags(unsigned* value, CUtexref texture) {
  return get_field(__func__, texture, &Reference::flags, value);
}
