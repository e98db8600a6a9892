#include <optional>

#include "drivers/fake_cuda/driver.hpp"
#include "drivers/fake_cuda/image.hpp"

namespace yoke::test::fake {
namespace {

template <class T>
T read_at(const char* data, std::size_t offset = 0) {
  T value;
  std::memcpy(&value, data + offset, sizeof(T));
  return value;
}

struct ElfSection {
  std::uint32_t name, type;
  std::uint64_t flags, address, offset, size;
  std::uint32_t link, info;
  std::uint64_t alignment, entry_size;
};

struct ElfSymbol {
  std::uint32_t name;
  std::uint8_t info, other;
  std::uint16_t section;
  std::uint64_t value, size;
};

/// As with the real driver, which is not told an image's size, the offsets in it are trusted.
class Cubin {
 public:
  explicit Cubin(const char* data) : data_(data) {
    const auto table = read_at<std::uint64_t>(data, 0x28);
    for (std::size_t i = 0; i < read_at<std::uint16_t>(data, 0x3c); ++i) {
      sections_.push_back(read_at<ElfSection>(data, table + i * sizeof(ElfSection)));
    }
    const std::size_t names = read_at<std::uint16_t>(data, 0x3e);
    require(names < sections_.size(), CUDA_ERROR_INVALID_IMAGE);
    names_ = data + sections_[names].offset;
  }

  static int sm_of(const char* data) {
    constexpr std::uint16_t cuda_machine = 190;
    require(read_at<std::uint16_t>(data, 0x12) == cuda_machine, CUDA_ERROR_INVALID_IMAGE);
    const auto flags = read_at<std::uint32_t>(data, 0x30);
    return static_cast<int>((abi_of(data) >= 8 ? flags >> 8 : flags) & 0xff);
  }

  static bool fits_device(const char* data) {
    const int device = driver().settings.sm;
    return sm_of(data) / 10 == device / 10 && sm_of(data) <= device;
  }

  static int abi_of(const char* data) { return data[8]; }

  [[nodiscard]] Image read() const {
    const ElfSection* table = section(".symtab");
    require(table != nullptr, CUDA_ERROR_INVALID_IMAGE);
    Image image;
    for (std::uint32_t index = 0; index < table->size / sizeof(ElfSymbol); ++index) {
      const auto symbol = read_at<ElfSymbol>(data_, table->offset + index * sizeof(ElfSymbol));
      if (symbol.section == 0 || symbol.section >= sections_.size()) continue;
      const std::string name = data_ + sections_[table->link].offset + symbol.name;
      const ElfSection& home = sections_[symbol.section];
      const std::string_view home_name = names_ + home.name;
      constexpr std::uint8_t entry_point = 0x10;
      if (home_name.starts_with(".text.") && (symbol.other & entry_point) != 0) {
        image.kernels.push_back(kernel(name, index));
      } else if (symbol.size != 0 && home_name == ".nv.global") {
        image.globals.push_back({name, symbol.size, {}});
      } else if (symbol.size != 0 && (home_name == ".nv.global.init" || home_name == ".nv.constant3")) {
        image.globals.push_back({name, symbol.size, {data_ + home.offset + symbol.value, symbol.size}});
      }
    }
    return image;
  }

 private:
  [[nodiscard]] const ElfSection* section(const std::string& name) const {
    for (const ElfSection& candidate : sections_) {
      if (name == names_ + candidate.name) return &candidate;
    }
    return nullptr;
  }

  /// The values of one attribute in an info section. Only records of format 4 have a length.
  [[nodiscard]] std::vector<const char*> attributes(const std::string& name, char wanted) const {
    std::vector<const char*> values;
    const ElfSection* info = section(name);
    for (std::size_t offset = 0; info != nullptr && offset + 4 <= info->size;) {
      const char* record = data_ + info->offset + offset;
      if (record[1] == wanted) values.push_back(record + 4);
      offset += 4U + (record[0] == 4 ? read_at<std::uint16_t>(record, 2) : 0U);
    }
    return values;
  }

  [[nodiscard]] Image::Kernel kernel(const std::string& name, std::uint32_t symbol) const {
    constexpr char max_threads = 0x05, parameter = 0x17, register_count = 0x2f, large_parameter = 0x45;
    Image::Kernel result;
    result.name = name;
    for (const char kind : {parameter, large_parameter}) {
      for (const char* value : attributes(".nv.info." + name, kind)) {
        const std::size_t ordinal = read_at<std::uint16_t>(value, 4);
        const auto bits = read_at<std::uint32_t>(value, 8);
        if (ordinal >= result.parameters.size()) result.parameters.resize(ordinal + 1);
        result.parameters[ordinal] = {read_at<std::uint16_t>(value, 6),
                                      kind == parameter ? bits >> 18 : bits & 0xffff};
      }
    }
    for (const char* value : attributes(".nv.info." + name, max_threads)) {
      result.max_threads = read_at<int>(value) * read_at<int>(value, 4) * read_at<int>(value, 8);
    }
    for (const char* value : attributes(".nv.info", register_count)) {
      if (read_at<std::uint32_t>(value) == symbol) result.registers = read_at<int>(value, 4);
    }
    if (const ElfSection* shared = section(".nv.shared." + name)) {
      // From sm_90 on, the section includes a kilobyte that the driver reserves.
      const int reserved = sm_of(data_) >= 90 && shared->size >= 1024 ? 1024 : 0;
      result.shared_bytes = static_cast<int>(shared->size) - reserved;
    }
    return result;
  }

  const char* data_;
  const char* names_ = nullptr;
  std::vector<ElfSection> sections_;
};

Image read_fatbin(const char* data) {
  const char* entry = data + read_at<std::uint16_t>(data, 6);
  const char* end = entry + read_at<std::uint64_t>(data, 8);
  std::optional<std::string_view> ptx;
  bool compressed = false;
  while (entry < end) {
    const char* payload = entry + read_at<std::uint32_t>(entry, 4);
    const auto bytes = read_at<std::uint64_t>(entry, 8);
    if ((read_at<std::uint64_t>(entry, 40) & 0xb000) != 0) {
      compressed = true;
    } else if (read_at<std::uint16_t>(entry) == 1) {
      ptx = {payload, bytes};
    } else if (Cubin::fits_device(payload)) {
      return read_image(payload);
    }
    entry = payload + bytes;
  }
  require(ptx.has_value(), compressed ? CUDA_ERROR_NOT_SUPPORTED : CUDA_ERROR_NO_BINARY_FOR_GPU);
  return read_ptx(ptx.value_or(""));
}

}  // namespace

Image read_image(const void* data) {
  require(data != nullptr);
  const auto* bytes = static_cast<const char*>(data);
  if (std::strncmp(bytes, "\x50\xed\x55\xba", 4) == 0) return read_fatbin(bytes);
  if (std::strncmp(bytes, "\177ELF", 4) != 0) return read_ptx(bytes);
  require(Cubin::fits_device(bytes), CUDA_ERROR_NO_BINARY_FOR_GPU);
  // CUDA 13 writes a cubin format that older drivers do not know.
  require(Cubin::abi_of(bytes) < 8 || driver().settings.version >= 12080, CUDA_ERROR_INVALID_IMAGE);
  return Cubin(bytes).read();
}

}  // namespace yoke::test::fake
