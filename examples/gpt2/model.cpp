#include "model.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include <yoke/algorithm.hpp>

namespace gpt2 {

Model::Model(const yoke::Queue& queue, const Config& config, Weights weights, const Sampling& sampling)
    : queue_(queue), config_(config), weights_(std::move(weights)), sampling_(sampling) {
  for (std::uint32_t i = 0; i < config.layers; ++i) {
    keys_.push_back(queue.alloc<float>(std::size_t{config.context} * config.width));
    values_.push_back(queue.alloc<float>(std::size_t{config.context} * config.width));
  }
  read_step_ = queue.capture([&] {
    static_cast<void>(run_layers());
    kernels_.advance(queue, yoke::exactly(1), tokens_, position_, nullptr, nullptr);
  });
  write_step_ = queue.capture([&] {
    blas_.gemv(weights_.by_token, run_layers(), logits_);
    choose_token();
  });
}

yoke::Buffer<float> Model::normalized(const yoke::View<float>& x, const yoke::View<const float>& pending,
                                      const Affine& norm) const {
  yoke::Buffer<float> y = queue_.alloc<float>(x.size());
  kernels_.layer_norm(queue_, yoke::grid(1, 256), x, pending, norm.weight, norm.bias, y, x.size(),
                      config_.epsilon);
  return y;
}

yoke::Buffer<float> Model::product(const yoke::View<const float>& x, const Affine& affine) const {
  yoke::Buffer<float> y = queue_.alloc<float>(affine.bias.size());
  blas_.gemv(yoke::transposed(affine.weight), x, y);
  return y;
}

// The temporaries die as it goes, so all the layers of a graph share their memory.
yoke::Buffer<float> Model::run_layers() const {
  const yoke::Buffer<float> x = queue_.alloc<float>(config_.width);
  kernels_.embed(queue_, yoke::cover(x.size()), tokens_, position_, weights_.by_token, weights_.by_position,
                 x, x.size());
  // The bias of the last product that was added to x.
  yoke::View<const float> pending = no_bias_;
  for (std::size_t i = 0; i < weights_.layers.size(); ++i) {
    const Layer& layer = weights_.layers[i];
    const yoke::Buffer<float> qkv = product(normalized(x, pending, layer.attention_norm), layer.qkv);
    const yoke::Buffer<float> attended = queue_.alloc<float>(x.size());
    kernels_.attend(queue_, yoke::grid(config_.heads, 256), qkv, layer.qkv.bias, position_, keys_[i],
                    values_[i], attended, config_.width / config_.heads, config_.context,
                    yoke::local<float>(config_.context));
    blas_.gemv(yoke::transposed(layer.projection.weight), attended, x, {.beta = 1});

    const yoke::Buffer<float> wide =
        product(normalized(x, layer.projection.bias, layer.feed_norm), layer.widen);
    kernels_.gelu(queue_, yoke::cover(wide.size()), wide, layer.widen.bias, wide.size());
    blas_.gemv(yoke::transposed(layer.narrow.weight), wide, x, {.beta = 1});
    pending = layer.narrow.bias;
  }
  return normalized(x, pending, weights_.last_norm);
}

void Model::choose_token() const {
  const yoke::Buffer<std::uint64_t> choice = queue_.alloc<std::uint64_t>(1);
  yoke::Buffer<Token> candidates;
  if (sampling_.temperature == 0) {
    yoke::argmax(queue_, logits_, choice);
  } else {
    const yoke::Buffer<float> sorted = queue_.upload(logits_);
    candidates = queue_.alloc<Token>(sorted.size());
    yoke::transform(queue_, candidates, "i");
    yoke::sort(queue_, sorted, candidates, {.descending = true});

    // With this noise added, each logit is the largest just as often as its softmax says.
    const yoke::View<float> best = sorted.slice(0, std::min(sampling_.top_k, config_.vocabulary));
    const yoke::Buffer<float> noise = queue_.alloc<float>(best.size());
    random_.uniform(queue_, noise);
    yoke::transform(queue_, best, "x / t - log(-log(u))",
                    {{"x", best}, {"u", noise}, {"t", sampling_.temperature}});
    yoke::argmax(queue_, best, choice);
  }
  kernels_.advance(queue_, yoke::exactly(1), tokens_, position_, choice, candidates);
}

void Model::require_finite_logits() const {
  if (!std::ranges::all_of(queue_.download_array(logits_), [](float logit) { return std::isfinite(logit); }))
    throw std::runtime_error("the logits are not finite, so model.safetensors is probably damaged");
}

void Model::generate(std::span<const Token> prompt, std::size_t count,
                     const std::function<void(Token)>& emit) {
  queue_.copy(prompt, tokens_.slice(0, prompt.size()));
  queue_.fill(position_, 0);
  for (std::size_t i = 1; i < prompt.size(); ++i) queue_.launch(read_step_);

  const yoke::HostBuffer<Token> chosen = queue_.alloc_host<Token>(count);
  const auto start_step = [&](std::size_t i) {
    if (i == count) return yoke::Event();
    queue_.launch(write_step_);
    queue_.copy(tokens_.slice(prompt.size() + i, 1), chosen.slice(i, 1));
    return queue_.record();
  };
  // The device is a step ahead of the host, and so never waits for it.
  yoke::Event arrived = start_step(0);
  first_logits_ = queue_.upload(logits_);
  require_finite_logits();
  for (std::size_t i = 0; i < count; ++i) {
    std::exchange(arrived, start_step(i + 1)).sync();
    if (chosen[i] == config_.end_of_text) break;
    emit(chosen[i]);
  }
  require_finite_logits();
}

}  // namespace gpt2
