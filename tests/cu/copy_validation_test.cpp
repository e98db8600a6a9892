#include <map>
#include <random>

#include "cu/cuda_test.hpp"

namespace yoke::test {
namespace {

/// Draws copies between small regions in the middle of large memory, so that none that the driver accepts can
/// do harm, and compares validate() with the driver.
class CopyValidation : public RealCuda {
 protected:
  template <class Copy>
  void compare(cu::Result (*call)(const Copy*) noexcept) {
    constexpr std::size_t bytes = 1 << 20;
    const auto pinned = cu::mem_alloc_host(2 * bytes);
    const auto memory = cu::mem_alloc(2 * bytes);
    const std::size_t depth = std::is_same_v<Copy, cu::Memcpy2D> ? 0 : 8;
    const auto source_array = cu::array_3d_create({64, 16, depth, cu::ArrayFormat::unsigned_int8, 1});
    const auto target_array = cu::array_3d_create({64, 16, depth, cu::ArrayFormat::unsigned_int8, 1});
    std::map<std::string, std::string> wrongly_refused;
    std::map<std::string, int> outcomes;
    for (int round = 0; round < 20000; ++round) {
      Copy copy = draw<Copy>();
      copy.src_host = pinned.get();
      copy.dst_host = static_cast<char*>(pinned.get()) + bytes;
      copy.src_device = memory;
      copy.dst_device = memory.get() + bytes;
      copy.src_array = source_array;
      copy.dst_array = target_array;
      const bool accepted = call(&copy) == cu::Result::success;
      const std::string complaint = complaint_about(copy);
      ++outcomes[std::string(accepted ? "accepted" : "refused") +
                 (complaint.empty() ? ", valid" : ", invalid")];
      if (accepted && !complaint.empty() && wrongly_refused.size() < 12)
        wrongly_refused[complaint] = to_string(copy);
    }
    cu::ctx_synchronize();
    for (const auto& [complaint, copy] : wrongly_refused) ADD_FAILURE() << complaint << "\n" << copy;
    for (const auto& [outcome, count] : outcomes) std::printf("%s: %d\n", outcome.c_str(), count);
    EXPECT_GT(outcomes["accepted, valid"], 100);
    EXPECT_GT(outcomes["refused, invalid"], 100);
  }

 private:
  std::size_t one_of(std::initializer_list<std::size_t> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  template <class Copy>
  Copy draw() {
    Copy copy;
    copy.width_in_bytes = one_of({0, 4, 16, 16, 16, 16});
    copy.height = one_of({0, 1, 1, 1, 4, 4, 4});
    for (auto* type : {&copy.src_memory_type, &copy.dst_memory_type})
      *type = static_cast<cu::MemoryType>(one_of({1, 2, 3, 4}));
    for (auto* x : {&copy.src_x_in_bytes, &copy.dst_x_in_bytes}) *x = one_of({0, 0, 0, 8, 40});
    for (auto* y : {&copy.src_y, &copy.dst_y}) *y = one_of({0, 0, 0, 2, 9});
    for (auto* pitch : {&copy.src_pitch, &copy.dst_pitch}) *pitch = one_of({0, 8, 16, 32, 64, 64, 64});
    if constexpr (!std::is_same_v<Copy, cu::Memcpy2D>) {
      copy.depth = one_of({0, 1, 1, 1, 2, 2, 2});
      for (auto* z : {&copy.src_z, &copy.dst_z}) *z = one_of({0, 0, 1});
      for (auto* height : {&copy.src_height, &copy.dst_height}) *height = one_of({0, 2, 4, 16, 16, 16});
      for (auto* lod : {&copy.src_lod, &copy.dst_lod}) *lod = random_() % 40 == 0 ? 1 : 0;
    }
    if constexpr (std::is_same_v<Copy, cu::Memcpy3DPeer>) {
      // validate() asks a device side for its context, as the manual does, though the driver lets a null
      // pass.
      const auto owner = [&](cu::MemoryType type) {
        return type != cu::MemoryType::device && random_() % 4 == 0 ? nullptr : context;
      };
      copy.src_context = owner(copy.src_memory_type);
      copy.dst_context = owner(copy.dst_memory_type);
    }
    return copy;
  }

  template <class Copy>
  static std::string complaint_about(const Copy& copy) {
    try {
      copy.validate();
    } catch (const Error& error) {
      return error.what();
    }
    return {};
  }

  std::mt19937 random_{1};
};

TEST_F(CopyValidation, NeverRefusesA2DCopyThatTheDriverAccepts) {
  compare<cu::Memcpy2D>([](const cu::Memcpy2D* copy) noexcept { return cu::raw::memcpy_2d_unaligned(copy); });
}

TEST_F(CopyValidation, NeverRefusesA3DCopyThatTheDriverAccepts) {
  compare<cu::Memcpy3D>([](const cu::Memcpy3D* copy) noexcept { return cu::raw::memcpy_3d(copy); });
}

TEST_F(CopyValidation, NeverRefusesAPeerCopyThatTheDriverAccepts) {
  compare<cu::Memcpy3DPeer>(
      [](const cu::Memcpy3DPeer* copy) noexcept { return cu::raw::memcpy_3d_peer(copy); });
}

}  // namespace
}  // namespace yoke::test
