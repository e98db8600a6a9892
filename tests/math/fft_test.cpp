// Fft, against the sum that defines it.
#include <numbers>

#include <yoke/cu.hpp>
#include <yoke/interop.hpp>

#include "math/fixture.hpp"

namespace yoke::test {
namespace {

class FftTest : public RuntimeTest {
 protected:
  void SetUp() override { YOKE_SKIP_IF(!cufft::available(), "cuFFT is not installed"); }
};

/// Transforms over the last `rank` dimensions, as far as the spectrum reaches.
template <class T, class Complex>
void transform_on_host(Twin<T>& signal, Twin<Complex>& spectrum, std::size_t rank) {
  const detail::Region& in = detail::region_of(signal.view);
  const detail::Region& out = detail::region_of(spectrum.view);
  const std::array<std::size_t, 3> sizes{in.columns, in.rows, in.slices};
  for (std::size_t k = 0; k < out.size(); ++k) {
    const std::array<std::size_t, 3> wave{k % out.columns, k / out.columns % out.rows,
                                          k / out.columns / out.rows};
    spectrum[k] = 0;
    for (std::size_t i = 0; i < in.size(); ++i) {
      const std::array<std::size_t, 3> at{i % in.columns, i / in.columns % in.rows, i / in.columns / in.rows};
      if (rank < in.rank && at[rank] != wave[rank]) continue;
      double turns = 0;
      for (std::size_t d = 0; d < rank; ++d)
        turns += static_cast<double>(at[d] * wave[d] % sizes[d]) / static_cast<double>(sizes[d]);
      spectrum[k] += signal[i] * std::polar(1.0, -2 * std::numbers::pi * turns);
    }
  }
}

template <class T>
void expect_both_ways(const Queue& queue, const Extents& shape, std::size_t batch, std::size_t margin) {
  SCOPED_TRACE(to_string(shape) + " in a batch of " + std::to_string(batch));
  const Fft<T> fft(queue, shape, {.batch = batch});
  Twin<T> signal(queue, fft.signal_extents(), margin);
  Twin<typename Fft<T>::spectrum_type> spectrum(queue, fft.spectrum_extents(), margin);
  transform_on_host(signal, spectrum, shape.rank());
  fft.forward(signal.view, spectrum.view);
  EXPECT_TRUE(spectrum.agrees());
  EXPECT_TRUE(signal.agrees(0));

  const auto before = queue.download(spectrum.view);
  signal.spoil();
  fft.inverse(spectrum.view, signal.view);
  EXPECT_TRUE(signal.agrees());
  EXPECT_EQ(queue.download(spectrum.view), before);
}

template <class T>
class FftOf : public FftTest {};
TYPED_TEST_SUITE(FftOf, NumberTypes, NumberNames);

TYPED_TEST(FftOf, GoesBothWaysAndPreservesItsInput) {
  for (const Extents& shape : {Extents(64), Extents(131), Extents(6, 9), Extents(3, 4, 10), Extents(1),
                               Extents(5, 1), Extents(1, 8), Extents(0), Extents(3, 0)}) {
    expect_both_ways<TypeParam>(this->queue, shape, 1, 0);
  }
}

TYPED_TEST(FftOf, TakesWindowsOddOffsetsAndBatches) {
  expect_both_ways<TypeParam>(this->queue, 64, 1, 1);
  expect_both_ways<TypeParam>(this->queue, {6, 9}, 1, 2);
  expect_both_ways<TypeParam>(this->queue, 15, 3, 0);
  expect_both_ways<TypeParam>(this->queue, {3, 5}, 2, 3);

  const Fft<TypeParam> single(this->queue, 2, {.batch = 1});
  const auto spectrum = this->queue.template alloc<typename Fft<TypeParam>::spectrum_type>(2);
  single.forward(this->queue.template upload<TypeParam>({3, 1}).view({1, 2}), spectrum.view({1, 2}));
  EXPECT_EQ(this->queue.download(spectrum), (std::vector<typename Fft<TypeParam>::spectrum_type>{4, 2}));
}

TEST_F(FftTest, TheManualsExampleRuns) {
  const std::size_t rows = 2;
  const std::size_t columns = 4;
  const Buffer<float> image = queue.upload(counting<float>(8));
  // clang-format off
  const yoke::Fft<float> fft(queue, {rows, columns});
  auto spectrum = queue.alloc<std::complex<float>>(rows * (columns / 2 + 1));
  fft.forward(image, spectrum);
  fft.inverse(spectrum, image);
  // clang-format on
  EXPECT_EQ(fft.spectrum_extents(), Extents(2, 3));
  EXPECT_EQ(queue.download(spectrum), (std::vector<std::complex<float>>{28, {-4, 4}, -4, -16, 0, 0}));
  EXPECT_EQ(queue.download(image), counting<float>(8));
}

// A prime length makes cuFFT use its work area and tables of its plan.
TEST_F(FftTest, OnePlanServesBranchesDirectlyAndInAGraph) {
  // A large prime needs a work area.
  constexpr std::size_t count = 10'007;
  const Fft<float> fft(queue, count);
  std::vector<Buffer<float>> results;
  for (int i = 0; i < 6; ++i) results.push_back(queue.alloc<float>(count));
  const auto block = [&] {
    queue.branches(results.size(), [&](std::size_t i) {
      const auto signal = queue.alloc<float>(count);
      const auto spectrum = queue.alloc<std::complex<float>>(count / 2 + 1);
      queue.fill(signal, static_cast<float>(i));
      fft.forward(signal, spectrum);
      fft.inverse(spectrum, results[i]);
    });
  };
  for (const bool recorded : {false, true}) {
    for (const Buffer<float>& result : results) queue.fill(result, -1);
    recorded ? queue.launch(queue.capture(block)) : block();
    for (std::size_t i = 0; i < results.size(); ++i) {
      for (const float value : queue.download(results[i]))
        ASSERT_NEAR(value, static_cast<double>(i), 1e-3) << recorded;
    }
  }
}

TEST_F(FftTest, AGraphAndABatchKeepThePlanAfterTheFftIsGone) {
  constexpr std::size_t n = 100003;
  Twin<double> signal(queue, n, 0);
  Twin<double> back(queue, n);
  const auto spectrum = queue.alloc<Number>(n / 2 + 1);
  const auto there_and_back = [&] {
    const Fft<double> fft(queue, n);
    fft.forward(signal.view, spectrum);
    fft.inverse(spectrum, back.view);
  };
  const Graph graph = queue.capture(there_and_back);
  queue.sync();
  device.pool().trim();
  EXPECT_TRUE(back.agrees(0));
  for (std::size_t i = 0; i < n; ++i) back[i] = signal[i];
  queue.launch(graph);
  EXPECT_TRUE(back.agrees());
  back.spoil();
  queue.batch(there_and_back);
  EXPECT_TRUE(back.agrees());
}

/// Calls `work` while another stream captures in the global mode, as PyTorch's do.
void expect_a_foreign_capture_to_survive(const Queue& queue, detail::FunctionRef<void()> work) {
  const Queue foreign(queue.device());
  foreign.native([&] { cu::stream_begin_capture(cuda_stream(foreign), cu::StreamCaptureMode::global); });
  EXPECT_NO_THROW({
    work();
    queue.sync();
    queue.device().pool().trim();
  });
  EXPECT_NO_THROW(foreign.native([&] { cu::stream_end_capture(cuda_stream(foreign)).reset(); }));
}

TEST_F(MathOnGpu, ABlasIsMadeUsedAndDroppedBesideAForeignCapture) {
  const Buffer<float> x = queue.upload(std::vector<float>(131, 1));
  expect_a_foreign_capture_to_survive(queue, [&] { EXPECT_EQ(yoke::Blas(queue).dot(x, x), 131); });
}

TEST_F(FftTest, IsUsedAndDroppedBesideAForeignCapture) {
  for (const std::size_t n : {128, 131}) {
    const Buffer<float> x = queue.upload(std::vector<float>(n, 1));
    const auto spectrum = queue.alloc<std::complex<float>>(n / 2 + 1);
    std::optional fft = Fft<float>(queue, n);
    expect_a_foreign_capture_to_survive(queue, [&] {
      fft->forward(x, spectrum);
      fft.reset();
    });
    EXPECT_NEAR(queue.download(spectrum)[0].real(), static_cast<double>(n), 1e-3);
  }
}

TEST_F(MathOnGpu, AQueueOnTheDefaultStreamCanRecord) {
  const Queue legacy = borrow_queue(device, nullptr);
  const Buffer<float> x = legacy.upload(std::vector<float>{3, 4});
  const yoke::Blas on_legacy(legacy);
  legacy.launch(legacy.capture([&] { on_legacy.scal(2, x); }));
  EXPECT_FLOAT_EQ(on_legacy.nrm2(x), 10);
}

}  // namespace
}  // namespace yoke::test
