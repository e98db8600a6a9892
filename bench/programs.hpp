#pragma once

// What the benchmarks of whole programs share. Each runs on the first device of each backend.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <yoke/yoke.hpp>

#include "compare.hpp"

namespace yoke::bench {

constexpr std::size_t mebibyte = std::size_t{1} << 20;
constexpr std::size_t gibibyte = std::size_t{1} << 30;

using Octets = std::vector<std::uint8_t>;

/// A gibibyte in which no two pages are alike.
const Octets& source_bytes();

/// Registers `name`/cuda and `name`/opencl.
bool add_for_backends(const std::string& name, int rounds,
                      const std::function<void(benchmark::State&, const Device&)>& body);

inline double seconds_of(const std::function<void()>& work) { return timed("", work).measure(); }

/// A blocking copy by the driver's own call.
void plain_upload(const Queue& queue, std::span<const std::uint8_t> from, const View<std::uint8_t>& to);
void plain_download(const Queue& queue, const View<std::uint8_t>& from, std::span<std::uint8_t> to);

/// A kernel of one thread that keeps the device busy for a chosen time.
class Spinner {
 public:
  Spinner(const Queue& queue, double seconds);

  /// The kernel reads and writes the first word of `data`.
  void launch(const Queue& queue, const View<std::uint32_t>& data) const;
  /// What `launches` of it make of a word.
  [[nodiscard]] std::uint32_t result(std::uint32_t word, std::size_t launches) const;

 private:
  Kernel kernel_;
  std::uint32_t turns_ = 0;
};

}  // namespace yoke::bench
