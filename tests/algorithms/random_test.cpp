// The generator, against Philox's published answers and a Philox on the host that gives them too.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numbers>

#include "algorithms/fixture.hpp"

namespace yoke::test {
namespace {

using Block = std::array<std::uint32_t, 4>;

Block host_philox(Block counter, std::uint32_t key0, std::uint32_t key1) {
  for (int round = 0; round < 10; ++round, key0 += 0x9E3779B9, key1 += 0xBB67AE85) {
    const std::uint64_t first = counter[0] * std::uint64_t{0xD2511F53};
    const std::uint64_t second = counter[2] * std::uint64_t{0xCD9E8D57};
    counter = {
        static_cast<std::uint32_t>(second >> 32) ^ counter[1] ^ key0, static_cast<std::uint32_t>(second),
        static_cast<std::uint32_t>(first >> 32) ^ counter[3] ^ key1, static_cast<std::uint32_t>(first)};
  }
  return counter;
}

constexpr std::uint64_t test_seed = 0x0123456789abcdef;
constexpr std::uint64_t test_stream = 0x1122334455667788;

std::vector<std::uint32_t> host_words(std::uint32_t first_block, std::size_t count) {
  std::vector<std::uint32_t> words;
  for (std::uint32_t block = first_block; words.size() < count; ++block) {
    for (const std::uint32_t word : host_philox({block, 0, 0x55667788, 0x11223344}, 0x89abcdef, 0x01234567))
      words.push_back(word);
  }
  words.resize(count);
  return words;
}

class Randoms : public AlgorithmTest {
 protected:
  Random generator{test_seed, test_stream};
};

// The lines for philox4x32 with 10 rounds in Random123's tests/kat_vectors: the counter, the key, the answer.
TEST_F(Randoms, AKernelGetsPhiloxsPublishedAnswers) {
  YOKE_NEEDS_RESULTS();
  const std::vector<std::uint32_t> questions{
      0,          0,          0,          0,          0,          0,  //
      0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff,
      0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0};
  const std::vector<Block> answers{{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8},
                                   {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd},
                                   {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}};
  const Program program = compile(device, R"(
    #include <yoke/kernel/random.h>
    KERNEL void answer(GLOBAL const ulong* questions, GLOBAL uint4* answers) {
      GLOBAL const ulong* own = questions + 3 * get_global_id(0);
      answers[get_global_id(0)] = random_bits(own[2], own[1], own[0]);
    })");
  const Buffer<Block> found = queue.alloc<Block>(3);
  queue.launch(exactly(3), program.kernel("answer"), queue.upload(questions).as<std::uint64_t>(), found);
  EXPECT_EQ(queue.download(found), answers);
  for (std::size_t i = 0; i < 3; ++i) {
    const std::uint32_t* const own = &questions[6 * i];
    EXPECT_EQ(host_philox({own[0], own[1], own[2], own[3]}, own[4], own[5]), answers[i]);
  }
  Random(0).bits(queue, found.as<std::uint32_t>());
  EXPECT_EQ(queue.download(found)[0], answers[0]);
}

TEST_F(Randoms, AKernelCannotGiveOneWordWhereSeveralAreNeeded) {
  const auto compile_call = [&](const std::string& call) {
    static_cast<void>(compile(device,
                              "#include <yoke/kernel/random.h>\nKERNEL void k(GLOBAL float* y) {\n"
                              "  const uint2 bits = {1, 2};\n  y[0] = " +
                                  call + ".x;\n}"));
  };
  compile_call("random_normal(bits)");
  EXPECT_THROW(compile_call("random_normal(bits.x)"), Error);
  EXPECT_THROW(compile_call("random_normal(0.0f)"), Error);
}

TEST_F(Randoms, BitsAreTheNextWholeBlocks) {
  YOKE_NEEDS_RESULTS();
  std::uint32_t block = 0;
  for (const std::size_t size : {0, 1, 17, 40000, 20001}) {
    const GuardedSlice bytes = upload(Numbers(DType::uint8, on_oclgrind() ? size % 1000 : size));
    const std::size_t count = bytes.region().size();
    generator.bits(queue, View<std::int8_t>(detail::SharedRegion(bytes.region())));
    const std::vector<std::uint32_t> words = host_words(block, count / 4 + 1);
    const auto* const first = reinterpret_cast<const std::uint8_t*>(words.data());
    EXPECT_TRUE(same_bytes(bytes.bytes(), {first, first + count}, 1));
    block += static_cast<std::uint32_t>((count + 15) / 16);
  }
}

TEST_F(Randoms, UniformFloatsAreExactAndBelowTheHighEnd) {
  YOKE_NEEDS_RESULTS();
  const std::size_t count = on_oclgrind() ? 400 : 10000;
  const Buffer<float> x = queue.alloc<float>(count);
  generator.uniform(queue, x, -0.3F, 1.9F);
  std::vector<float> expected;
  for (const std::uint32_t word : host_words(0, count))
    expected.push_back(std::fma(static_cast<float>(word >> 8) * 0x1p-24F, 1.9F + 0.3F, -0.3F));
  EXPECT_EQ(queue.download(x), expected);

  generator.uniform(queue, x, 1.0F, std::nextafter(1.0F, 2.0F));
  EXPECT_EQ(queue.download(x), std::vector<float>(count, 1.0F));
}

TEST_F(Randoms, NormalFloatsFollowBoxAndMuller) {
  YOKE_NEEDS_RESULTS();
  const std::size_t count = on_oclgrind() ? 400 : 20000;
  const Buffer<float> x = queue.alloc<float>(count);
  generator.normal(queue, x, 5.0F, 2.0F);
  const std::vector<float> found = queue.download(x);
  const std::vector<std::uint32_t> words = host_words(0, count);
  double squares = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const double radius = std::sqrt(-2 * std::log((words[i / 2 * 2] + 0.5) * 0x1p-32));
    const double angle = 2 * std::numbers::pi * (words[i / 2 * 2 + 1] >> 8) * 0x1p-24;
    ASSERT_NEAR(found[i], 5 + 2 * radius * (i % 2 == 0 ? std::cos(angle) : std::sin(angle)), 1e-4) << i;
    squares += (found[i] - 5) * (found[i] - 5);
  }
  EXPECT_NEAR(squares / static_cast<double>(count), 4, 25 / std::sqrt(count));
}

TEST_F(Randoms, EachReplayDrawsWhatADirectCallWould) {
  YOKE_NEEDS_RESULTS();
  const Buffer<std::uint32_t> x = queue.alloc<std::uint32_t>(16);
  const auto draw = [&] {
    generator.bits(queue, x.slice(0, 4));
    generator.bits(queue, x.slice(4, 12));
  };
  std::uint32_t block = 0;
  const auto expect_next = [&](const char* after) {
    EXPECT_EQ(queue.download(x), host_words(block, 16)) << after;
    block += 4;
  };
  draw();
  expect_next("a direct call");
  queue.batch(draw);
  expect_next("a batch");
  const Graph graph = queue.capture(draw);
  for (int round = 0; round < 2; ++round) {
    queue.launch(graph);
    expect_next("a replay");
    queue.launch(graph);
    expect_next("another replay");
    draw();
    expect_next("a direct call after a replay");
    queue.batch(draw);
    expect_next("a batch after a replay");
  }
  generator = Random(1);
  queue.launch(graph);
  expect_next("the generator has gone");
}

TEST_F(Randoms, HalvesAndDoublesComeFromTheSameBlocks) {
  YOKE_NEEDS_TIME();
  constexpr std::size_t count = 8000;
  const std::vector<std::uint32_t> words = host_words(0, 2 * count);
  const Buffer<Half> halves = queue.alloc<Half>(count);
  generator.uniform(queue, halves);
  const std::vector<Half> found = queue.download(halves);
  for (std::size_t i = 0; i < count; ++i)
    ASSERT_EQ(found[i].bits(),
              std::min<std::uint16_t>(Half(static_cast<float>(words[i] >> 8) * 0x1p-24F).bits(), 0x3bff))
        << i;
  generator.uniform(queue, halves.as<BFloat16>(), 1.001, 1.012);
  EXPECT_EQ(queue.download(halves.as<std::uint16_t>()),
            std::vector<std::uint16_t>(count, BFloat16(1.0078125F).bits()));
  if (!computes_with(DType::float64)) return;

  const Buffer<double> x = queue.alloc<double>(count);
  const auto fraction = [&](std::size_t i) {
    return static_cast<double>((std::uint64_t{words[2 * i + 1]} << 32 | words[2 * i]) >> 11) * 0x1p-53;
  };
  Random(test_seed, test_stream).uniform(queue, x, 2, 5);
  const std::vector<double> uniform = queue.download(x);
  Random(test_seed, test_stream).normal(queue, x);
  const std::vector<double> normal = queue.download(x);
  for (std::size_t i = 0; i < count; ++i) {
    ASSERT_EQ(uniform[i], std::fma(fraction(i), 3, 2)) << i;
    const double angle = 2 * std::numbers::pi * fraction(i | 1);
    ASSERT_NEAR(normal[i],
                std::sqrt(-2 * std::log(fraction(i / 2 * 2) + 0x1p-53)) *
                    (i % 2 == 0 ? std::cos(angle) : std::sin(angle)),
                1e-12)
        << i;
  }
}

}  // namespace
}  // namespace yoke::test
