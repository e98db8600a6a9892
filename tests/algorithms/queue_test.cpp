// What all the algorithms have in common: their checks, and how they sit on a queue.

#include <array>
#include <cmath>
#include <complex>

#include <yoke/cu.hpp>
#include <yoke/interop.hpp>

#include "algorithms/fixture.hpp"
#include "algorithms/loaded.hpp"

namespace yoke::test {
namespace {

class AlgorithmCalls : public AlgorithmTest {
 protected:
  static void expect_refusal(std::initializer_list<std::string_view> words,
                             detail::FunctionRef<void()> call) {
    EXPECT_TRUE(throws(ErrorKind::invalid_argument, words, call));
  }

  Buffer<float> x = queue.upload({3.0F, 1.0F, 2.0F, 0.0F, 5.0F, 4.0F});
  Buffer<float> y = queue.zeros<float>(6);
  Buffer<std::uint64_t> index = queue.zeros<std::uint64_t>(1);
  Buffer<std::uint32_t> counts = queue.zeros<std::uint32_t>(2);
};

TEST_F(AlgorithmCalls, RefuseShapesThatDoNotFit) {
  const View<float> window = x.view({2, 3}).window({0, 0}, {2, 2});
  expect_refusal({"transform: x has the extents {5}", "the output has {6}"}, [&] {
    transform(queue, y, "x", {{"x", x.slice(0, 5)}});
  });
  expect_refusal({"b has the extents {3, 2}", "a has {2, 3}"}, [&] {
    transform(queue, y, "a + b", {{"a", x.view({2, 3})}, {"b", x.view({3, 2})}});
  });
  expect_refusal({"exclusive_scan: y has the extents {2}", "x has {6}"},
                 [&] { exclusive_scan(queue, x, y.slice(0, 2)); });
  expect_refusal({"sort: values has the extents {2}", "keys has {6}"}, [&] { sort(queue, x, counts); });
  expect_refusal({"copy_if: y has 5 elements", "all 6 of x"},
                 [&] { static_cast<void>(copy_if(queue, x, y.slice(0, 5), "x > 0")); });
  expect_refusal({"reduce: result has 6 elements", "1"}, [&] { reduce(queue, x, y); });
  expect_refusal({"argmax: x has 0 elements"}, [&] { argmax(queue, x.slice(0, 0), index); });
  expect_refusal({"sort: keys is a window with gaps", "{2, 2}", "{3, 1}"}, [&] { sort(queue, window); });
  expect_refusal({"Random::normal: x is a window"}, [&] { Random(1).normal(queue, window); });
}

TEST_F(AlgorithmCalls, RefuseOverlapsAndMemoryFromElsewhere) {
  expect_refusal({"inclusive_scan: y is written", "overlap"},
                 [&] { inclusive_scan(queue, x.slice(0, 4), x.slice(1, 4)); });
  expect_refusal({"the output is written", "of x"}, [&] {
    transform(queue, x.slice(0, 4), "x", {{"x", x.slice(2, 4)}});
  });
  expect_refusal({"copy_if: y is written", "of x"},
                 [&] { static_cast<void>(copy_if(queue, x, x, "x > 0")); });
  expect_refusal({"sort: keys is written", "of values"}, [&] { sort(queue, x, x); });
  expect_refusal({"reduce: x is in host memory"},
                 [&] { static_cast<void>(reduce(queue, queue.alloc_host<float>(4))); });
  const Buffer<float> elsewhere = Queue(other_device()).alloc<float>(6);
  expect_refusal({"transform: z is on", "but the queue is on"}, [&] {
    transform(queue, y, "z", {{"z", elsewhere}});
  });
  const Buffer<float> taken = std::move(x);
  expect_refusal({"sort: keys was moved from"}, [&] { sort(queue, x); });
}

TEST_F(AlgorithmCalls, RefuseRangesThatMeanNothing) {
  expect_refusal({"histogram: low is 2 and high is 1.5"}, [&] { histogram(queue, x, counts, 2, 1.5); });
  expect_refusal({"high is 1e+300", "finite"}, [&] { histogram(queue, x, counts, 0, 1e300); });
  expect_refusal({"low is nan"}, [&] { histogram(queue, x, counts, NAN, 1); });
  expect_refusal({"counts has 0 elements"}, [&] { histogram(queue, x, counts.slice(0, 0), 0, 1); });
  const Random generator(1);
  expect_refusal({"Random::uniform: low is 1 and high is 1"}, [&] { generator.uniform(queue, x, 1, 1); });
  expect_refusal({"finite in float32"}, [&] { generator.uniform(queue, x, -3e38, 3e38); });
  expect_refusal({"float16, and hold one"}, [&] { generator.uniform(queue, x.as<Half>(), 1.0001, 1.0002); });
  expect_refusal({"deviation is -1"}, [&] { generator.normal(queue, x, 0, -1); });
}

TEST_F(AlgorithmCalls, RefuseNamesAndTypesThatCannotBeBound) {
  for (const char* name : {"", "2x", "a b", "a) {", "i", "half", "class", "yoke_x", "__x"}) {
    expect_refusal({"transform: the name \"" + std::string(name) + '"'}, [&] {
      transform(queue, y, "1", {{name, 1}});
    });
  }
  expect_refusal({"\"a\" is bound twice"}, [&] { transform(queue, y, "a", {{"a", 1}, {"a", 2}}); });
  expect_refusal({"\"b\" is bound", "\"a + bb\" does not use it"}, [&] {
    transform(queue, y, "a + bb", {{"a", 1}, {"b", 2}});
  });
  expect_refusal({"\"x\" is taken by the element"}, [&] {
    static_cast<void>(copy_if(queue, x, y, "x", {{"x", x}}));
  });
  expect_refusal({"z is complex64"}, [&] { transform(queue, y, "z", {{"z", std::complex<float>()}}); });
  expect_refusal({"s is a view of struct of 8 bytes"}, [&] {
    transform(queue, y, "s", {{"s", x.as<std::array<int, 2>>()}});
  });
  expect_refusal({"p must be a value or a view"}, [&] { transform(queue, y, "p", {{"p", nullptr}}); });
}

TEST_F(AlgorithmCalls, TakeOnlyOneExpression) {
  for (const char* text :
       {"", "1; 2", "1) + (2", "(1", "[1)", "0,5", "1 // 2", "1 /* 2", "\n#error", "%:error", "1 \\",
        "({ 1; })", "\"1\"", "'12", "1'0'0", "_Pragma(x)", "yoke_bits_of(1)", "2 \xc3\x97 3"}) {
    EXPECT_TRUE(throws(ErrorKind::compile, {'"' + std::string(text) + "\" must be a single expression"},
                       [&] { transform(queue, y, text); }));
  }
  EXPECT_TRUE(throws(ErrorKind::compile, {"reduce: the identity \"0}\"", "character 2"},
                     [&] { reduce(queue, x, y.slice(0, 1), Op("a + b", "0}")); }));
}

TEST_F(AlgorithmCalls, ReportAnErrorInTheUsersOwnText) {
  EXPECT_TRUE(throws(ErrorKind::compile,
                     {"transform: the expression \"a *\n THREADS\" does not compile", "a (float), i (ulong)",
                      on_cuda() ? "expression(2)" : "expression:2"},
                     [&] {
                       transform(queue, y, "a *\n THREADS", {{"a", x}});
                     }));
}

TEST_F(AlgorithmCalls, SayWhenTheDeviceHasNoDoubles) {
  YOKE_SKIP_IF(device.properties().supports_double, "the device has doubles");
  EXPECT_TRUE(throws(ErrorKind::unavailable, {"transform: a is double", "use float"}, [&] {
    transform(queue, y, "a", {{"a", 2.0}});
  }));
  const Buffer<double> keys = queue.upload({2.0, -1e300, 0.5});
  EXPECT_TRUE(throws(ErrorKind::unavailable, {"reduce: x is double"},
                     [&] { static_cast<void>(reduce(queue, keys)); }));
  sort(queue, keys);
  EXPECT_EQ(queue.download(keys), (std::vector<double>{-1e300, 0.5, 2}));
}

TEST_F(AlgorithmCalls, ThatWaitCannotBeRecorded) {
  expect_refusal({"reduce", "capture"},
                 [&] { static_cast<void>(queue.capture([&] { static_cast<void>(reduce(queue, x)); })); });
  expect_refusal({"argmin", "batch"}, [&] { queue.batch([&] { static_cast<void>(argmin(queue, x)); }); });
  expect_refusal({"copy_if", "batch"},
                 [&] { queue.batch([&] { static_cast<void>(copy_if(queue, x, y, "x > 1")); }); });
}

// The fake driver computes nothing, but it compiles each family for CUDA and checks each launch.
TEST_F(AlgorithmCalls, ThatEnqueueAreRecordedAndKeepTheirOperands) {
  const Buffer<float> total = queue.zeros<float>(1);
  const Buffer<std::uint64_t> kept = queue.zeros<std::uint64_t>(1);
  const auto steps = [&] {
    const Buffer<float> keys = queue.alloc<float>(6);
    const Buffer<float> values = queue.alloc<float>(6);
    Random(1).uniform(queue, values);
    transform(queue, keys, "x * 2", {{"x", x}});
    sort(queue, keys, values);
    copy_if(queue, keys, values, kept, "x > 3");
    histogram(queue, keys, counts, 0, 10);
    inclusive_scan(queue, keys, y);
    reduce(queue, y, total);
    argmax(queue, x, index);
  };
  const auto expect_results = [&](const std::vector<float>& sums, float sum_of_sums, std::uint64_t best,
                                  std::uint32_t above) {
    queue.sync();
    if (on_fake()) return;
    EXPECT_EQ(queue.download(y), sums);
    EXPECT_EQ(queue.download(total)[0], sum_of_sums);
    EXPECT_EQ(queue.download(index)[0], best);
    EXPECT_EQ(queue.download(kept)[0], above);
    EXPECT_EQ(queue.download(counts)[1], above - 1);
  };
  const Graph graph = queue.capture(steps);
  EXPECT_EQ(graph.size(), 8U);
  EXPECT_EQ(queue.download(y), std::vector<float>(6, 0));
  queue.launch(graph);
  expect_results({0, 2, 6, 12, 20, 30}, 70, 4, 4);
  queue.copy(std::array{1.0F, 4.0F, 1.0F, 2.0F, 1.0F, 1.0F}, x);
  queue.launch(graph);
  expect_results({2, 4, 6, 8, 12, 20}, 52, 1, 2);
  queue.batch([&] {
    queue.copy(std::array{5.0F}, x.slice(5, 1));
    steps();
  });
  expect_results({2, 4, 6, 10, 18, 28}, 68, 5, 3);
}

TEST_F(AlgorithmCalls, CanBeCapturedByOtherCode) {
  YOKE_SKIP_IF(!on_cuda(), "the device is not CUDA's");
  const Random captured(5);
  const auto steps = [&](const Random& generator, const View<float>& numbers) {
    generator.uniform(queue, numbers);
    inclusive_scan(queue, numbers, numbers);
  };
  const Random direct(5);
  steps(captured, x);
  steps(direct, y);
  Owned<cu::GraphExec> graph;
  queue.native([&] {
    cu::stream_begin_capture(cuda_stream(queue), cu::StreamCaptureMode::global);
    steps(captured, x);
    const Owned<cu::Graph> recorded = cu::stream_end_capture(cuda_stream(queue));
    graph = cu::graph_instantiate(recorded);
  });
  for (int replay = 0; replay < 2; ++replay) {
    queue.native([&] { cu::graph_launch(graph, cuda_stream(queue)); });
    steps(direct, y);
    if (!on_fake()) {
      EXPECT_EQ(queue.download(x), queue.download(y));
    }
  }
  queue.sync();
}

TEST_F(AlgorithmCalls, TakeScratchMemoryFromThePoolAndGiveItBack) {
  const Buffer<float> keys = queue.zeros<float>(on_oclgrind() ? 100 : 100000);
  const Buffer<float> values = queue.zeros<float>(keys.size());
  sort(queue, keys, values);
  const PoolStatistics before = device.pool().statistics();
  sort(queue, keys, values);
  const PoolStatistics after = device.pool().statistics();
  EXPECT_EQ(after.hit_count, before.hit_count + 1);
  EXPECT_EQ(after.miss_count, before.miss_count);
  EXPECT_EQ(after.used_bytes, before.used_bytes);
}

TEST_F(AlgorithmCalls, CompileAnInstanceOnceForAllQueues) {
  const auto load = [](const Queue& on) {
    detail::algorithms::Instance instance{.family = Family::best, .input = Type::of(DType::float32)};
    return detail::algorithms::load_instance(on, "argmax", instance);
  };
  EXPECT_EQ(load(queue), load(Queue(device)));
}

TEST_F(AlgorithmCalls, ACapturedGeneratorStaysWithItsDevice) {
  const Random generator(1);
  const Graph graph = queue.capture([&] { generator.uniform(queue, x); });
  const Queue other(other_device());
  expect_refusal({"has captured this generator", "one Random for each device"},
                 [&] { generator.uniform(other, other.alloc<float>(4)); });
}

}  // namespace
}  // namespace yoke::test
