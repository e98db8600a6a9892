#include "runtime/launch.hpp"

#include <bit>
#include <cstring>
#include <string>

#include <yoke/queue.hpp>

#include "runtime/access.hpp"
#include "runtime/program/geometry.hpp"
#include "runtime/program/kernel_state.hpp"
#include "runtime/program/packing.hpp"
#include "runtime/queue_state.hpp"
#include "runtime/recorder.hpp"

namespace yoke {
namespace detail {
namespace {

[[noreturn]] void refuse_other_device(const KernelState& kernel, const DeviceState& device) {
  refuse_launch(kernel, "the kernel was compiled for " + kernel.device->label() + ", but the queue is on " +
                            device.label());
}

[[noreturn]] void refuse_argument_count(const KernelState& kernel, std::size_t given) {
  const std::size_t wanted = kernel.signature.parameters.size();
  refuse_launch(kernel, "the kernel takes " + std::to_string(wanted) +
                            (wanted == 1 ? " argument" : " arguments") + ", but the launch gives " +
                            std::to_string(given));
}

void prepare_special_launch(const Launch& launch) {
  std::size_t local_bytes = 0;
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    if (launch.values[i] == nullptr) local_bytes += launch.arguments[i].size_bytes;
  }
  if (local_bytes > 0) check_shared_bytes(*launch.kernel, local_bytes);
  launch.kernel->backend.prepare(launch);
}

}  // namespace

inline bool CheckedLaunch::check(const DeviceState& device, const Shape& shape,
                                 std::span<const ArgumentRef> arguments) {
  const KernelState& kernel = KernelAccess::state(kernel_);
  if (kernel.device.get() != &device) refuse_other_device(kernel, device);
  const std::size_t count = arguments.size();
  PackedArgument* packed = arguments_.data();
  void** values = values_.data();
  if (count > inline_arguments) [[unlikely]] {
    overflow_ =
        std::make_unique<Overflow>(Overflow{std::vector<PackedArgument>(count), std::vector<void*>(count)});
    packed = overflow_->arguments.data();
    values = overflow_->values.data();
  }
  launch_.kernel = &kernel;
  launch_.arguments = {packed, count};
  launch_.values = values;

  if (count == kernel.rules.size()) [[likely]] {
    for (std::size_t i = 0; i < count; ++i) values[i] = pack_argument(kernel, i, arguments[i], packed[i]);
  } else {
    if (kernel.signature.parameters_known) refuse_argument_count(kernel, count);
    for (std::size_t i = 0; i < count; ++i) values[i] = pack_other(kernel, i, arguments[i], packed[i]);
  }

  const ShapeData& data = shape.data_;
  if (!resolve_shape(kernel, data, launch_.geometry)) return false;
  if (kernel.has_special_parameters || data.shared_bytes != 0 || data.cooperative || data.has_cluster) {
    prepare_special_launch(launch_);
  }
  return true;
}

CheckedLaunch::CheckedLaunch(const DeviceState& device, const Shape& shape, const Kernel& kernel,
                             std::span<const ArgumentRef> arguments)
    : kernel_(kernel) {
  empty_ = !check(device, shape, arguments);
}

void Launch::run(QueueState& queue) const {
  Work work(queue, kernel->signature.name);
  for (const PackedArgument& argument : arguments) work.use(argument.allocation);
  kernel->backend.launch(queue.stream(), *this);
}

RecordedLaunch::RecordedLaunch(const CheckedLaunch& checked)
    : kernel_(checked.kernel()),
      arguments_(checked.get().arguments.size()),
      values_(arguments_.size()),
      launch_{checked.get().kernel, checked.get().geometry, arguments_, values_.data()} {
  const Launch& from = checked.get();
  const std::vector<Parameter>& parameters = launch_.kernel->signature.parameters;
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    PackedArgument& argument = arguments_[i];
    argument.allocation = from.arguments[i].allocation;
    argument.size_bytes = from.arguments[i].size_bytes;
    if (from.values[i] == nullptr) continue;

    values_[i] = argument.words.data();
    if (from.values[i] == from.arguments[i].words.data()) {
      argument = from.arguments[i];
    } else {
      if (argument.size_bytes > sizeof argument.words) {
        values_[i] = large_values_.emplace_back(argument.size_bytes).data();
      }
      std::memcpy(values_[i], from.values[i], argument.size_bytes);
    }

    const ParameterKind kind = i < parameters.size() ? parameters[i].kind : ParameterKind::unknown;
    if (argument.allocation != nullptr) {
      memory_.emplace_back(Region{.allocation = argument.allocation});
    } else if (kind == ParameterKind::image || kind == ParameterKind::sampler) {
      natives_.push_back(launch_.kernel->backend.retain(kind, std::bit_cast<const void*>(argument.words[0])));
    }
  }
}

}  // namespace detail

void Queue::launch_refs(const Shape& shape, const Kernel& kernel,
                        std::span<const detail::ArgumentRef> arguments) const {
  detail::QueueState& queue = detail::Access::state(*this);
  const detail::CheckedLaunch checked(queue.device(), shape, kernel, arguments);
  if (checked.empty()) return;
  if (detail::Recorder* recorder = queue.recorder()) return recorder->launch(checked);
  checked.get().run(queue);
}

void Queue::launch(const Shape& shape, const Kernel& kernel, std::span<const Argument> arguments) const {
  std::array<detail::ArgumentRef, 16> few;
  std::vector<detail::ArgumentRef> many(arguments.size() > few.size() ? arguments.size() : 0);
  const std::span refs(many.empty() ? few.data() : many.data(), arguments.size());
  for (std::size_t i = 0; i < refs.size(); ++i) refs[i] = detail::refer(arguments[i]);
  launch_refs(shape, kernel, refs);
}

}  // namespace yoke
