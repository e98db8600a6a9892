#pragma once

/// @file
/// Checked Fourier transforms, through cuFFT. Link yoke::math.

#include <complex>
#include <cstddef>
#include <type_traits>

#include <yoke/detail/shared.hpp>
#include <yoke/export.hpp>
#include <yoke/extents.hpp>
#include <yoke/kernel_type.hpp>
#include <yoke/queue.hpp>
#include <yoke/view.hpp>

namespace yoke {

/// The choices for a new `Fft`.
struct FftOptions {
  /// How many transforms each call does. With any but 1, the operands have it as a first dimension, so the
  /// transform itself may have at most two.
  std::size_t batch = 1;
};

namespace detail {

struct FftState;

/// An `Fft` with its element type erased.
class YOKE_API AnyFft {
 public:
  AnyFft(const Queue& queue, DType dtype, const Extents& extents, const FftOptions& options);

  [[nodiscard]] Queue queue() const;
  [[nodiscard]] Extents signal_extents() const;
  [[nodiscard]] Extents spectrum_extents() const;
  void forward(const Region& signal, const Region& spectrum) const;
  void inverse(const Region& spectrum, const Region& signal) const;

 private:
  [[nodiscard]] const FftState& state() const;

  Shared<FftState> state_;
};

}  // namespace detail

/// A shared handle to the transforms of one shape, over all its dimensions, on one queue, which it keeps. Use
/// it from the thread that uses that. With float or double it is NumPy's `rfftn` and `irfftn`, and with a
/// `std::complex` of either `fftn` and `ifftn`.
///
/// A transform enqueues, keeps its operands, leaves its input as it was, and can be recorded. An operand is a
/// view or window of the right extents, or a flat one of the right size. Before the device is touched, it
/// throws `invalid_argument` for any other, for one that is not on the queue's device, and if the two
/// overlap.
template <class T>
class Fft {
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, double> ||
                    std::is_same_v<T, std::complex<float>> || std::is_same_v<T, std::complex<double>>,
                "an Fft takes float, double, or a std::complex of either");

 public:
  /// An element of the spectrum.
  using spectrum_type = std::conditional_t<std::is_floating_point_v<T>, std::complex<T>, T>;

  /// Plans the transforms, which may take some tenths of a second. Throws `unavailable` on OpenCL, and, with
  /// the package to install, if cuFFT is missing. No other library may be capturing a stream of the device
  /// meanwhile.
  Fft(const Queue& queue, const Extents& extents, const FftOptions& options = {})
      : any_(queue, kernel_type_v<T>.dtype, extents, options) {}

  /// The queue on which the transforms run.
  [[nodiscard]] Queue queue() const { return any_.queue(); }
  /// The shape of a signal, with the batch if there is one.
  [[nodiscard]] Extents signal_extents() const { return any_.signal_extents(); }
  /// The same for a spectrum. That of a real signal of n columns has n / 2 + 1.
  [[nodiscard]] Extents spectrum_extents() const { return any_.spectrum_extents(); }

  /// Writes the transform of `signal` to `spectrum`, and does not scale it.
  void forward(const View<const T>& signal, const View<spectrum_type>& spectrum) const {
    any_.forward(detail::region_of(signal), detail::region_of(spectrum));
  }

  /// Writes the signal of `spectrum`. Divides by the number of elements in one transform, so that it undoes
  /// `forward`. For a real signal, the spectrum must have the symmetry of one: cuFFT leaves the result
  /// undefined otherwise.
  void inverse(const View<const spectrum_type>& spectrum, const View<T>& signal) const {
    any_.inverse(detail::region_of(spectrum), detail::region_of(signal));
  }

 private:
  detail::AnyFft any_;
};

}  // namespace yoke
