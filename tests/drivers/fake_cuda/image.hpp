#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::test::fake {

/// What a cubin or a PTX text declares.
struct Image {
  struct Parameter {
    std::size_t offset = 0;
    std::size_t bytes = 0;
  };

  struct Kernel {
    std::string name;
    std::vector<Parameter> parameters;
    int shared_bytes = 0;
    int registers = 16;
    int max_threads = 1024;
  };

  struct Global {
    std::string name;
    std::size_t bytes = 0;
    std::string initial;
  };

  std::vector<Kernel> kernels;
  std::vector<Global> globals;
  std::vector<std::string> textures;
  std::vector<std::string> surfaces;
};

/// Each refuses, with the real driver's status, what the device or the driver's version cannot run.
Image read_image(const void* data);
Image read_ptx(std::string_view text);

}  // namespace yoke::test::fake
