// How a Blas takes part in a queue's work, and what it refuses.
#include <yoke/interop.hpp>

#include "math/fixture.hpp"

namespace yoke::test {
namespace {

using Floats = std::vector<float>;

class Blas : public BlasTest {
 protected:
  const Buffer<float> swap = queue.upload(Floats{0, 1, 1, 0});
  const Buffer<float> x = queue.upload(Floats{1, 2, 3, 4});
  const Buffer<float> y = queue.zeros<float>(4);
  const Buffer<float> sum = queue.zeros<float>(1);

  /// y += x with its rows exchanged; then its first column doubles, and sum = y . x.
  void step(const yoke::Blas& with) const {
    with.gemm(swap.view({2, 2}), x.view({2, 2}), y.view({2, 2}), {.beta = 1});
    with.scal(2, y.view({2, 2}).window({0, 0}, {2, 1}));
    with.dot(y, x, sum);
  }
};

void run_manuals_example(const Queue& queue) {
  const int m = 2, k = 2, n = 2;  // NOLINT(readability-isolate-declaration)
  const Buffer<float> a = queue.upload(Floats{0, 1, 1, 0});
  const Buffer<float> b = queue.upload(Floats{1, 2, 3, 4});
  const Buffer<float> c = queue.alloc<float>(4);
  const View<float> v = b.slice(0, n);
  const View<float> w = b.slice(0, m);
  const Buffer<float> result = queue.alloc<float>(2);
  const Buffer<float> one_element = queue.alloc<float>(1);
  // clang-format off
  const yoke::Blas blas(queue);
  blas.gemm(a.view({m, k}), b.view({k, n}), c.view({m, n}));  // c = a b
  blas.gemm(a.view({m, k}), yoke::transposed(b.view({n, k})), c.view({m, n}), {.alpha = 2, .beta = 1});
  blas.gemv(c.view({m, n}), v, result);
  blas.axpy(2.0f, w, result);
  const float d = blas.dot(v, v);  // waits
  blas.dot(v, v, one_element);     // enqueues
  // clang-format on
  EXPECT_EQ(queue.download(c), (Floats{7, 12, 3, 8}));
  EXPECT_EQ(queue.download(result), (Floats{33, 23}));
  EXPECT_EQ(d, 5);
  EXPECT_EQ(queue.download(one_element), Floats{5});
}

TEST_F(Blas, TheManualsExampleRuns) { run_manuals_example(queue); }

TEST_F(Blas, AGraphReplaysItsCallsOnAnyQueueAfterTheBlasIsGone) {
  const Graph graph = queue.capture([&] { step(yoke::Blas(queue)); });
  blas.reset();
  EXPECT_EQ(graph.size(), 3U);
  EXPECT_EQ(queue.download(y), Floats(4, 0));
  queue.launch(graph);
  EXPECT_EQ(queue.download(y), (Floats{6, 4, 2, 2}));
  EXPECT_EQ(queue.download(sum), Floats{28});
  const Queue other(device);
  other.launch(graph);
  EXPECT_EQ(other.download(y), (Floats{18, 8, 6, 4}));
  EXPECT_EQ(other.download(sum), Floats{68});
}

TEST_F(Blas, WorksInBranchesDirectlyAndInAGraph) {
  constexpr std::size_t ways = 8;
  constexpr std::size_t each = 100'000;
  const Buffer<float> ones = queue.upload(Floats(ways * each, 1));
  const Buffer<float> sums = queue.zeros<float>(ways);
  const auto block = [&] {
    queue.branches(ways, [&](std::size_t i) {
      const View<float> own = ones.slice(i * each, each - i);
      blas->scal(2, own);
      blas->dot(own, own, sums.slice(i, 1));
    });
  };
  const auto expected = [](float square) {
    Floats result;
    for (std::size_t i = 0; i < ways; ++i) result.push_back(square * static_cast<float>(each - i));
    return result;
  };
  block();
  EXPECT_EQ(queue.download(sums), expected(4));
  queue.launch(queue.capture(block));
  EXPECT_EQ(queue.download(sums), expected(16));
}

TEST_F(Blas, ARecaptureTakesNewScalarsAndKeepsItsOperands) {
  Graph graph = queue.capture([&] { blas->axpy(1, x, y); });
  {
    const Buffer<float> tens = queue.upload(Floats(4, 10));
    queue.recapture(graph, [&] { blas->axpy(3, tens, y); });
  }
  const Buffer<float> would_reuse_it = queue.upload(Floats(4, -1));
  queue.launch(graph);
  blas->axpy(1, x, y);
  EXPECT_EQ(queue.download(y), (Floats{31, 32, 33, 34}));
}

TEST_F(Blas, ASolveAndANormCanBeRecorded) {
  const Buffer<float> lower = queue.upload(Floats{2, 0, 1, 1});
  const Buffer<float> b = queue.upload(Floats{6, 7});
  const Graph graph = queue.capture([&] {
    blas->trsm(lower.view({2, 2}), b);
    blas->nrm2(b, sum);
    blas->gemv(lower.view({2, 2}), b, y.slice(0, 2));
  });
  queue.launch(graph);
  EXPECT_EQ(queue.download(y), (Floats{6, 7, 0, 0}));
  EXPECT_FLOAT_EQ(queue.download(sum)[0], 5);
}

TEST_F(Blas, ABatchRunsItsCallsInOrderWithItsUploads) {
  queue.batch([&] {
    queue.copy(Floats{1, 1, 1, 1}, y);
    step(*blas);
    queue.copy(Floats{0}, y.slice(3, 1));
  });
  EXPECT_EQ(queue.download(y), (Floats{8, 5, 4, 0}));
  EXPECT_EQ(queue.download(sum), Floats{42});
}

TEST_F(Blas, ANumberForTheHostCannotBeRecorded) {
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"dot", "capture"},
                     [&] { static_cast<void>(queue.capture([&] { static_cast<void>(blas->dot(x, x)); })); }));
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"nrm2", "batch"},
                     [&] { queue.batch([&] { static_cast<void>(blas->nrm2(x)); }); }));
  EXPECT_EQ(blas->dot(x, x), 30);
}

TEST_F(Blas, ACallKeepsItsOperandsFromOtherQueues) {
  const Queue other(device);
  blas->axpy(1, x, y);  // The first call loads code, which may wait for the device.
  std::optional<Buffer<float>> dropped = other.upload(Floats(4, 10));
  other.sync();
  {
    const Stall stall(queue);
    blas->axpy(1, *dropped, y);
    dropped.reset();
    dropped = other.upload(Floats(4, -1));
    other.flush();
    EXPECT_TRUE(stall.holding());
  }
  EXPECT_EQ(queue.download(y), (Floats{11, 12, 13, 14}));
}

class BlasChecks : public BlasTest {
 protected:
  static ::testing::AssertionResult refuses(std::initializer_list<std::string_view> words,
                                            detail::FunctionRef<void()> call) {
    return throws(ErrorKind::invalid_argument, words, call);
  }

  [[nodiscard]] View<float> matrix(const Extents& shape) const {
    std::size_t count = 1;
    for (const std::size_t extent : shape) count *= extent;
    return queue.zeros<float>(count).view(shape);
  }
};

TEST_F(BlasChecks, ShapesThatDisagreeAreNamedWithBothValues) {
  const View<float> a = matrix({2, 3});
  const View<float> c = matrix({2, 5});
  EXPECT_TRUE(refuses({"gemm", "a {2, 3} has 3 columns", "b {4, 5} has 4 rows"}, [&] {
    blas->gemm(a, matrix({4, 5}), c);
  }));
  EXPECT_TRUE(refuses({"b (transposed from {3, 5}) has 5 rows"}, [&] {
    blas->gemm(a, transposed(matrix({3, 5})), c);
  }));
  EXPECT_TRUE(refuses({"c is {2, 5}", "is {2, 4}"}, [&] { blas->gemm(a, matrix({3, 4}), c); }));
  EXPECT_TRUE(refuses({"c is {2, 5}", "is {4, 2, 5}"}, [&] { blas->gemm(a, matrix({4, 3, 5}), c); }));
  EXPECT_TRUE(refuses({"has 3 matrices", "has 4 matrices"}, [&] {
    blas->gemm(matrix({3, 2, 3}), matrix({4, 3, 5}), matrix({3, 2, 5}));
  }));
  EXPECT_TRUE(refuses({"b is {15}", "view("}, [&] { blas->gemm(a, matrix(15), c); }));
  EXPECT_TRUE(refuses({"gemv", "3 columns", "x has 4"}, [&] { blas->gemv(a, matrix(4), matrix(2)); }));
  EXPECT_TRUE(refuses({"gemv", "2 rows", "y has 3"}, [&] { blas->gemv(a, matrix(3), matrix(3)); }));
  EXPECT_TRUE(refuses({"x is {2, 2}", "vector"}, [&] {
    blas->gemv(matrix({2, 4}), matrix({2, 2}), matrix(2));
  }));
  EXPECT_TRUE(refuses({"trsm", "a is {2, 3}", "square"}, [&] { blas->trsm(a, c); }));
  EXPECT_TRUE(refuses({"trsm", "2 columns", "b {2, 5} has 5 columns"}, [&] {
    blas->trsm(matrix({2, 2}), c, {.right = true});
  }));
  EXPECT_TRUE(refuses({"axpy", "x is {2, 3}", "y is {3, 2}"}, [&] { blas->axpy(1, a, matrix({3, 2})); }));
  EXPECT_TRUE(
      refuses({"dot", "x is {2, 3}", "y is {7}"}, [&] { static_cast<void>(blas->dot(a, matrix(7))); }));
  EXPECT_TRUE(refuses({"nrm2", "result has 10 elements", "needs 1"}, [&] { blas->nrm2(a, c); }));
}

TEST_F(BlasChecks, AResultMayLieBesideAnOperandButNotOnIt) {
  const Buffer<float> all = queue.upload(Floats{1, 2, 0, 0, 0, 3, 4, 0, 0, 0});
  const View<float> a = all.view({2, 5}).window({0, 0}, {2, 2});
  EXPECT_TRUE(refuses({"c is written", "overlap", "of a"}, [&] {
    blas->gemm(a, a, all.view({2, 5}).window({0, 1}, {2, 2}));
  }));
  EXPECT_TRUE(refuses({"y is written", "of a"}, [&] { blas->gemv(a, matrix(2), all.slice(4, 2)); }));
  EXPECT_TRUE(refuses({"result is written", "of x"}, [&] { blas->nrm2(a, all.slice(6, 1)); }));
  blas->gemm(a, a, all.view({2, 5}).window({0, 2}, {2, 2}));
  EXPECT_EQ(queue.download(all), (Floats{1, 2, 7, 10, 0, 3, 4, 15, 22, 0}));
}

TEST_F(BlasChecks, AnOperandMustBeLiveAlignedMemoryOfTheQueuesDevice) {
  const View<float> y = matrix(4);
  EXPECT_TRUE(refuses({"x is on", "the queue is on"},
                      [&] { blas->axpy(1, Queue(other_device()).zeros<float>(4), y); }));
  EXPECT_TRUE(refuses({"x is in host memory"}, [&] { blas->axpy(1, queue.alloc_host<float>(4), y); }));
  EXPECT_TRUE(refuses({"x must be aligned", "8 bytes", "starts 4"},
                      [&] { blas->scal(1, y.slice(1, 2).as<std::complex<float>>()); }));
  Buffer<float> gone = queue.zeros<float>(4);
  const Buffer<float> taker = std::move(gone);
  EXPECT_TRUE(
      refuses({"x was moved from"}, [&] { blas->axpy(1, gone, y); }));  // NOLINT(*-use-after-move,*.Move)
  const yoke::Blas other = std::move(*blas);
  EXPECT_TRUE(refuses({"Blas", "moved from"}, [&] { blas->scal(1, y); }));
}

TEST_F(BlasChecks, ARealRoutineRefusesAnImaginaryPart) {
  EXPECT_TRUE(refuses({"beta", "imaginary", "float32"}, [&] {
    blas->gemm(matrix({1, 1}), matrix({1, 1}), matrix({1, 1}), {.beta = {0, 1}});
  }));
  EXPECT_TRUE(refuses({"alpha", "imaginary"}, [&] { blas->scal({1, 1}, matrix(1)); }));
}

class MathOnOpencl : public BlasTest {};

TEST_F(MathOnOpencl, HalvesAndFftAreUnavailable) {
  const auto halves = queue.zeros<Half>(2).view({2, 1, 1});
  EXPECT_TRUE(throws(ErrorKind::unavailable, {"gemm", "float16", "CLBlast"},
                     [&] { blas->gemm(halves.slice(0, 1), halves.slice(0, 1), halves.slice(1, 1)); }));
  EXPECT_TRUE(throws(ErrorKind::unavailable, {"Fft", "cuFFT"}, [&] { Fft<float>(queue, {4, 4}); }));
}

TEST_F(MathOnOpencl, AUsersOwnNativeStillCannotBeRecorded) {
  const Buffer<float> x = queue.zeros<float>(1);
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"native cannot be recorded"},
                     [&] { queue.batch([&] { queue.native([&] { blas->scal(2, x); }); }); }));
}

}  // namespace
}  // namespace yoke::test
