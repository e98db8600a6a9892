#include <algorithm>

#include "drivers/fake_cuda/memory.hpp"
#include "drivers/fake_cuda/stream.hpp"

namespace yoke::test::fake {
namespace {

std::size_t channel_bytes(CUarray_format format) {
  switch (format) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
    case CU_AD_FORMAT_SIGNED_INT8:
      return 1;
    case CU_AD_FORMAT_UNSIGNED_INT16:
    case CU_AD_FORMAT_SIGNED_INT16:
    case CU_AD_FORMAT_HALF:
      return 2;
    case CU_AD_FORMAT_UNSIGNED_INT32:
    case CU_AD_FORMAT_SIGNED_INT32:
    case CU_AD_FORMAT_FLOAT:
      return 4;
    default:
      throw Refusal{CUDA_ERROR_INVALID_VALUE};
  }
}

CUarray create_array(const CUDA_ARRAY3D_DESCRIPTOR& descriptor) {
  require(descriptor.NumChannels == 1 || descriptor.NumChannels == 2 || descriptor.NumChannels == 4);
  auto array = std::make_shared<Array>();
  array->descriptor = descriptor;
  array->row_bytes = descriptor.Width * descriptor.NumChannels * channel_bytes(descriptor.Format);
  array->rows = std::max<std::size_t>(descriptor.Height, 1);
  const std::size_t bytes = array->row_bytes * array->rows * std::max<std::size_t>(descriptor.Depth, 1);
  array->memory = allocate(Memory::device, bytes, nullptr, current_context());
  return add<CUarray>(array, "array", current_context());
}

}  // namespace
}  // namespace yoke::test::fake

CUresult cuArrayCreate_v2(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* descriptor) {
  return api(__func__, [&] {
    require(array != nullptr && descriptor != nullptr);
    *array = fake::create_array(
        {descriptor->Width, descriptor->Height, 0, descriptor->Format, descriptor->NumChannels, 0});
  });
}

CUresult cuArray3DCreate_v2(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* descriptor) {
  return api(__func__, [&] {
    require(array != nullptr);
    *array = fake::create_array(at(descriptor));
  });
}

CUresult cuArrayGetDescriptor_v2(CUDA_ARRAY_DESCRIPTOR* descriptor, CUarray array) {
  return api(__func__, [&] {
    const CUDA_ARRAY3D_DESCRIPTOR full = fake::find<fake::Array>(array)->descriptor;
    require(full.Depth == 0);
    at(descriptor) = {full.Width, full.Height, full.Format, full.NumChannels};
  });
}

CUresult cuArray3DGetDescriptor_v2(CUDA_ARRAY3D_DESCRIPTOR* descriptor, CUarray array) {
  return api(__func__, [&] { at(descriptor) = fake::find<fake::Array>(array)->descriptor; });
}

CUresult cuArrayDestroy(CUarray array) {
  return api(__func__, Call::release, [&] {
    fake::finish_context(*fake::find<fake::Array>(array)->context);
    fake::remove_object(array);
  });
}
