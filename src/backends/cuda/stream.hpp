#pragma once

#include <bit>
#include <cstdint>

#include <yoke/cu/types.hpp>
#include <yoke/owned.hpp>

#include "backends/cuda/device.hpp"
#include "runtime/backend/backend.hpp"

namespace yoke::detail::cuda {

class Stream final : public backend::Stream {
 public:
  Stream(Device& device, Owned<cu::Stream> stream);
  /// Borrows the stream.
  Stream(Device& device, cu::Stream stream);

  [[nodiscard]] Device& device() const noexcept { return device_; }
  [[nodiscard]] cu::Stream handle() const noexcept { return handle_; }
  /// Whether the driver takes the context from the stream, which saves a launch 3%. The drivers from 13.0 on
  /// are known to, except for the default streams, whose handles are 0, 1 and 2.
  [[nodiscard]] bool gives_context() const noexcept { return gives_context_; }

  void copy(const Copy& copy) override;
  void copy_pageable(const Copy& copy) override;
  void fill(const Fill& fill) override;
  bool copy_peer(const Copy& copy) override;

  [[nodiscard]] std::unique_ptr<backend::Event> record(backend::Timing timing) override;
  bool wait(const backend::Event& event) override;
  [[nodiscard]] std::unique_ptr<backend::Gate> hold() override;
  void call(UniqueFunction<void()> task) override;

  void flush() override;
  void sync() override;
  [[nodiscard]] bool capturing() const override;
  [[nodiscard]] bool on_loan() const noexcept override { return !owned_; }

 private:
  Device& device_;
  cu::Stream handle_;
  bool gives_context_ = device_.driver_version() >= 13000 && std::bit_cast<std::uintptr_t>(handle_) > 2;
  Owned<cu::Stream> owned_;
};

}  // namespace yoke::detail::cuda
