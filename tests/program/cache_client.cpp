// A new process for the cache's tests: compiles the file, runs its kernel "k", and says what that took.

#include <algorithm>
#include <iostream>

#include <yoke/yoke.hpp>

#include "core/os.hpp"

int main(int argc, char** argv) try {
  if (argc != 2) return 2;
  const yoke::Queue queue(yoke::select_device());
  const yoke::Program program = yoke::compile_file(queue.device(), argv[1]);
  const yoke::Buffer<int> out = queue.zeros<int>(1);
  queue.launch(yoke::exactly(1), program.kernel("k"), out);
  const std::vector<std::string> libraries = yoke::os::loaded_libraries();
  const bool nvrtc = std::any_of(libraries.begin(), libraries.end(), [](const std::string& path) {
    return path.find("libnvrtc") != std::string::npos;
  });
  std::cout << (program.from_cache() ? "hit" : "miss") << (nvrtc ? " nvrtc " : " ")
            << to_string(program.kernel("k").signature()) << " = " << queue.download(out)[0] << '\n';
} catch (const yoke::Error& error) {
  std::cout << error.what() << '\n';
  return 1;
}
