#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include <yoke/blas.hpp>
#include <yoke/random.hpp>

#include "gpt2_kernels.hpp"
#include "tokenizer.hpp"
#include "weights.hpp"

namespace gpt2 {

struct Sampling {
  /// Zero always takes the likeliest token.
  float temperature = 0;
  std::uint32_t top_k = 40;
  std::uint64_t seed = 0;
};

/// GPT-2 on one device, with a cache of keys and values for one text.
class Model {
 public:
  Model(const yoke::Queue& queue, const Config& config, Weights weights, const Sampling& sampling);

  /// Calls `emit` with each of up to `count` tokens that follow the prompt, and stops early at the end of the
  /// text. The prompt must have a token, and with all but the last new one it must fit the context.
  void generate(std::span<const Token> prompt, std::size_t count, const std::function<void(Token)>& emit);

  /// Those that followed the prompt.
  [[nodiscard]] yoke::View<const float> first_logits() const { return first_logits_; }

 private:
  // These enqueue the parts of one step.
  [[nodiscard]] yoke::Buffer<float> run_layers() const;
  [[nodiscard]] yoke::Buffer<float> normalized(const yoke::View<float>& x,
                                               const yoke::View<const float>& pending,
                                               const Affine& norm) const;
  [[nodiscard]] yoke::Buffer<float> product(const yoke::View<const float>& x, const Affine& affine) const;
  void choose_token() const;

  void require_finite_logits() const;

  yoke::Queue queue_;
  Config config_;
  Weights weights_;
  Sampling sampling_;
  yoke::Blas blas_{queue_};
  gpt2_kernels kernels_{queue_.device()};
  yoke::Random random_{sampling_.seed};

  yoke::Buffer<Token> tokens_ = queue_.zeros<Token>(config_.context + 1);
  yoke::Buffer<std::uint32_t> position_ = queue_.alloc<std::uint32_t>(1);
  yoke::Buffer<float> logits_ = queue_.alloc<float>(config_.vocabulary);
  yoke::Buffer<float> first_logits_;
  yoke::Buffer<float> no_bias_ = queue_.zeros<float>(config_.width);
  std::vector<yoke::Buffer<float>> keys_;
  std::vector<yoke::Buffer<float>> values_;

  /// A step within the prompt, and one that chooses a token.
  yoke::Graph read_step_;
  yoke::Graph write_step_;
};

}  // namespace gpt2
