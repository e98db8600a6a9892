#pragma once

#include "drivers/fake_cuda/driver.hpp"
#include "drivers/fake_cuda/image.hpp"

namespace yoke::test::fake {

struct Function : Object {
  void close() override { unloaded = true; }

  Image::Kernel kernel;
  CUmodule module = nullptr;
  std::map<CUfunction_attribute, int> attributes;
  bool unloaded = false;
};

/// A texture or surface reference: it only remembers what was set.
struct Reference : Object {
  CUdeviceptr address = 0;
  CUarray array = nullptr;
  CUarray_format format = CU_AD_FORMAT_FLOAT;
  int channels = 1;
  std::array<CUaddress_mode, 3> address_modes{};
  CUfilter_mode filter = CU_TR_FILTER_MODE_POINT;
  CUfilter_mode mipmap_filter = CU_TR_FILTER_MODE_POINT;
  float bias = 0;
  std::array<float, 2> clamp{};
  std::array<float, 4> border{};
  unsigned anisotropy = 0;
  unsigned flags = 0;
};

}  // namespace yoke::test::fake
