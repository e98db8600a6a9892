#include "weights.hpp"

#include <string>

#include <nlohmann/json.hpp>

#include <yoke/file.hpp>

#include "files.hpp"

namespace gpt2 {
namespace {

using nlohmann::json;

void require(bool condition, const std::string& problem) {
  if (!condition) throw std::runtime_error(problem);
}

/// A safetensors file: the length of a JSON header in 8 bytes, that header, and the tensors' bytes.
class Tensors {
 public:
  Tensors(yoke::Queue queue, std::filesystem::path path, std::istream& file)
      : queue_(std::move(queue)), path_(std::move(path)), size_(file_size(path_)) {
    std::uint64_t length = 0;
    file.read(reinterpret_cast<char*>(&length), sizeof length);
    require(file && length <= size_ - sizeof length && length <= 100'000'000,
            "it does not start with the length of a safetensors header. If it is a Git LFS pointer, fetch "
            "the real file");
    std::string text(length, ' ');
    file.read(text.data(), static_cast<std::streamsize>(length));
    header_ = json::parse(text);
    start_ = sizeof length + length;
  }

  [[nodiscard]] const json* find(const std::string& name) const {
    // A checkpoint with a language-model head has the longer names.
    const auto entry = header_.find(header_.contains(name) ? name : "transformer." + name);
    return entry != header_.end() ? &*entry : nullptr;
  }

  [[nodiscard]] yoke::View<const float> load(const std::string& name, const yoke::Extents& shape) const {
    const json* const entry = find(name);
    require(entry != nullptr, "it has no tensor " + name);
    require(entry->at("dtype") == "F32", name + " is of " + entry->at("dtype").dump() + ", but must be F32");
    const json wanted(std::vector(shape.begin(), shape.end()));
    require(entry->at("shape") == wanted, name + " has the shape " + entry->at("shape").dump() +
                                              ", but config.json implies " + wanted.dump());
    const auto [first, end] = entry->at("data_offsets").get<std::pair<std::uint64_t, std::uint64_t>>();
    const std::size_t count = shape[0] * (shape.rank() == 2 ? shape[1] : 1);
    require(first <= end && end - first == count * sizeof(float),
            name + " has offsets that do not fit its shape");
    require(end <= size_ - start_,
            "it ends after " + std::to_string(size_) + " bytes, before the end of " + name);

    const yoke::Buffer<float> tensor = queue_.alloc<float>(count);
    yoke::read_file(queue_, path_, tensor, start_ + first);
    return tensor.view(shape);
  }

  [[nodiscard]] Affine load_affine(const std::string& name, const yoke::Extents& shape) const {
    return {load(name + ".weight", shape), load(name + ".bias", {shape[shape.rank() - 1]})};
  }

 private:
  yoke::Queue queue_;
  std::filesystem::path path_;
  std::uint64_t size_;
  std::uint64_t start_ = 0;
  json header_;
};

}  // namespace

Config::Config(const std::filesystem::path& folder) {
  reading(folder / "config.json", [&](std::istream& file) {
    const json config = json::parse(file);
    const auto count = [&](const char* key, std::uint32_t least, std::uint32_t most) {
      const json& value = config.at(key);
      require(value.is_number_unsigned() && value >= least && value <= most,
              key + (" is " + value.dump()) + ", but must be from " + std::to_string(least) + " to " +
                  std::to_string(most));
      return value.get<std::uint32_t>();
    };
    // Other values of these would give other numbers, in silence.
    const json plain{{"model_type", "gpt2"},
                     {"activation_function", "gelu_new"},
                     {"scale_attn_weights", true},
                     {"scale_attn_by_inverse_layer_idx", false},
                     {"tie_word_embeddings", true}};
    for (const auto& [key, value] : plain.items())
      require(config.value(key, value) == value, key + " must be " + value.dump());
    vocabulary = count("vocab_size", 1, 1 << 24);
    context = count("n_positions", 1, 8192);
    width = count("n_embd", 1, 2048);  // BLOCK times EACH, in gpt2.yk.
    inner_width = config.value("n_inner", json()).is_null() ? 4 * width : count("n_inner", 1, 1 << 20);
    heads = count("n_head", 1, width);
    layers = count("n_layer", 1, 1000);
    end_of_text = count("eos_token_id", 0, vocabulary - 1);
    epsilon = config.value("layer_norm_epsilon", 1e-5F);
    require(epsilon > 0, "layer_norm_epsilon must be above zero");
    require(width % heads == 0 && width / heads <= 256, "n_embd must be n_head times a number up to 256");
  });
}

Weights::Weights(const yoke::Queue& queue, const std::filesystem::path& folder, const Config& config) {
  const std::filesystem::path path = folder / "model.safetensors";
  reading(path, [&](std::istream& file) {
    const Tensors tensors(queue, path, file);
    require(tensors.find("h." + std::to_string(config.layers) + ".ln_1.weight") == nullptr,
            "it has more layers than n_layer in config.json");
    const std::uint32_t width = config.width;
    by_token = tensors.load("wte.weight", {config.vocabulary, width});
    by_position = tensors.load("wpe.weight", {config.context, width});
    for (std::uint32_t i = 0; i < config.layers; ++i) {
      const std::string layer = "h." + std::to_string(i) + ".";
      layers.push_back({tensors.load_affine(layer + "ln_1", {width}),
                        tensors.load_affine(layer + "attn.c_attn", {width, 3 * width}),
                        tensors.load_affine(layer + "attn.c_proj", {width, width}),
                        tensors.load_affine(layer + "ln_2", {width}),
                        tensors.load_affine(layer + "mlp.c_fc", {width, config.inner_width}),
                        tensors.load_affine(layer + "mlp.c_proj", {config.inner_width, width})});
    }
    last_norm = tensors.load_affine("ln_f", {width});
  });
}

}  // namespace gpt2
