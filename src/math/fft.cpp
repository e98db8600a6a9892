#include <yoke/fft.hpp>

#include <algorithm>
#include <limits>
#include <memory>
#include <string>

#include "math/calls.hpp"
#include "math/libraries.hpp"
#include "runtime/device/access.hpp"

namespace yoke::detail {

struct FftState {
  Queue queue;
  Extents signal;
  Extents spectrum;
  std::shared_ptr<math::FftLibrary> library;
};

namespace math {
namespace {

std::size_t count_of(const Extents& extents) noexcept {
  std::size_t count = 1;
  for (const std::size_t extent : extents) count *= extent;
  return count;
}

Extents with_batch(const Extents& extents, std::size_t batch) {
  if (batch == 1) return extents;
  if (extents.rank() == 3) {
    refuse("Fft", "a batch of " + std::to_string(batch) + " transforms of " + to_string(extents) +
                      " would need 4 dimensions, but a view has at most 3; transform each by itself");
  }
  return extents.rank() == 1 ? Extents(batch, extents[0]) : Extents(batch, extents[0], extents[1]);
}

void require_addressable(const Extents& extents) {
  double bytes = sizeof(std::complex<double>);
  for (const std::size_t extent : extents) bytes *= static_cast<double>(extent);
  if (bytes < static_cast<double>(std::numeric_limits<long long>::max())) return;
  refuse("Fft", "no address space holds " + to_string(extents) + " elements");
}

/// A real signal's spectrum is symmetric, so half of its last dimension says it all.
Extents half_spectrum_of(const Extents& signal) {
  const std::size_t last = signal[signal.rank() - 1];
  const std::size_t kept = last == 0 ? 0 : last / 2 + 1;
  if (signal.rank() == 1) return kept;
  return signal.rank() == 2 ? Extents(signal[0], kept) : Extents(signal[0], signal[1], kept);
}

void require_extents(const char* call, const char* name, const Region& region, const Extents& right) {
  if (region.rank == 1 ? region.size() == count_of(right) : region.extents() == right) return;
  // A batch of one has no dimension of its own, but the operand of a general caller does.
  if (region.rank == right.rank() + 1 && region.extents()[0] == 1 &&
      std::equal(right.begin(), right.end(), region.extents().begin() + 1)) {
    return;
  }
  refuse(call, name + (" is " + shape_of(region)) + ", but this Fft needs " + to_string(right) + ", or " +
                   std::to_string(count_of(right)) + " elements in one dimension");
}

void submit_transform(const FftState& fft, const Region& signal, const Region& spectrum, bool inverse) {
  QueueState& queue = Access::state(fft.queue);
  const std::initializer_list<Operand> operands{{"signal", signal, inverse},
                                                {"spectrum", spectrum, !inverse}};
  LibraryCall call{inverse ? "inverse FFT" : "forward FFT", operands};
  check_operands(queue, call);
  require_extents(call.name, "signal", signal, fft.signal);
  require_extents(call.name, "spectrum", spectrum, fft.spectrum);
  if (signal.size() == 0) return;

  call.scratch_bytes = fft.library->workspace_bytes(inverse);
  const Dense from(inverse ? spectrum : signal, call.scratch_bytes, spectrum.element_bytes);
  const Dense to(inverse ? signal : spectrum, call.scratch_bytes, spectrum.element_bytes);
  submit(queue, call, [library = fft.library, from, to, inverse](const CallSite& site) {
    if (inverse) {
      library->inverse(site, from.load(site), to.place(site));
    } else {
      library->forward(site, from.load(site), to.place(site));
    }
    to.store(site);
  });
}

}  // namespace
}  // namespace math

AnyFft::AnyFft(const Queue& queue, DType dtype, const Extents& extents, const FftOptions& options) {
  QueueState& state = Access::state(queue);
  check_operands(state, {"Fft", {}});
  const Extents signal = math::with_batch(extents, options.batch);
  math::require_addressable(signal);
  if (state.device().description().backend != Backend::cuda) {
    throw Error(ErrorKind::unavailable,
                "Fft has no library for " + state.device().label() + "; it needs cuFFT and a CUDA device");
  }
  state_ = std::make_shared<FftState>(
      FftState{queue, signal, math::is_complex(dtype) ? signal : math::half_spectrum_of(signal),
               math::shared_on(state, math::open_cufft(state.device(), dtype, extents, options.batch))});
}

const FftState& AnyFft::state() const {
  if (!state_) throw_moved_from("Fft");
  return *state_;
}

Queue AnyFft::queue() const { return state().queue; }
Extents AnyFft::signal_extents() const { return state().signal; }
Extents AnyFft::spectrum_extents() const { return state().spectrum; }

void AnyFft::forward(const Region& signal, const Region& spectrum) const {
  math::submit_transform(state(), signal, spectrum, false);
}

void AnyFft::inverse(const Region& spectrum, const Region& signal) const {
  math::submit_transform(state(), signal, spectrum, true);
}

}  // namespace yoke::detail
