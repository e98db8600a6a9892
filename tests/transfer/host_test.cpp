#include "runtime/transfer/cores.hpp"
#include "runtime/transfer/crew.hpp"
#include "runtime/transfer/ring.hpp"
#include "transfer/forced.hpp"

namespace yoke::test {
namespace {

detail::Side host_side(Octets& bytes, std::size_t offset) {
  return detail::Side::on_host(std::as_writable_bytes(std::span(bytes)).data() + offset, detail::Place::host);
}

TEST(Stores, CopyAnyLengthAtAnyAlignmentAndNoMore) {
  using detail::transfer::Stores;
  Octets source = noise(60'000, 1);
  for (const Stores stores : {Stores::streaming, Stores::demoted}) {
    for (const std::size_t size : {1, 2047, 2048, 16'383, 16'384, 16'447, 32'768, 50'001}) {
      for (std::size_t offset = 0; offset < 70; offset += 7) {
        Octets target = noise(source.size(), 2);
        Octets expected = target;
        std::memcpy(&expected[offset], &source[3], size);
        detail::transfer::copy_on_host({host_side(source, 3), host_side(target, offset), {size}}, stores);
        ASSERT_TRUE(target == expected) << size << " at " << offset;
      }
    }
  }
}

TEST(Plans, FitTheRingAndTheCoresAtEverySize) {
  const detail::Side host{.place = detail::Place::host};
  const detail::Side gpu{.place = detail::Place::device};
  for (unsigned cores = 1; cores <= 256; cores += cores / 3 + 1) {
    for (std::size_t bytes = 1; bytes < std::size_t{1} << 40; bytes *= 3) {
      for (const detail::Copy& copy :
           {detail::Copy{host, gpu, {bytes}}, detail::Copy{gpu, host, {bytes}},
            detail::Copy{host, gpu, {1, bytes}}, detail::Copy{gpu, host, {64, bytes}}}) {
        const auto plan = detail::transfer::plan_for(copy, cores);
        if (cores == 1 || bytes < 1000) {
          ASSERT_FALSE(plan);
        }
        if (cores >= 3 && bytes >= 16 << 20) {
          ASSERT_TRUE(plan);
        }
        if (!plan) continue;
        ASSERT_LT(plan->helpers, cores);
        ASSERT_GE(plan->min_chunk_pieces, 1U);
        ASSERT_LE(plan->min_chunk_pieces, plan->max_chunk_pieces);
        ASSERT_LE(plan->lap_pieces, detail::transfer::Job::window);
        ASSERT_LE(plan->lap_pieces * plan->piece_bytes, detail::transfer::Ring::lap_bytes);
      }
    }
  }
}

class Cgroups : public ::testing::Test {
 protected:
  std::optional<unsigned> cores(std::string_view membership) {
    write_file(folder / "cgroup", membership);
    return detail::transfer::cgroup_cores(folder / "cgroup", folder / "fs");
  }
  TempFolder folder;
};

TEST_F(Cgroups, TheTightestAncestorSetsTheLimit) {
  write_file(folder / "fs/pod/cpu.max", "350000 100000\n");
  write_file(folder / "fs/pod/job/cpu.max", "max 100000\n");
  write_file(folder / "fs/pod/job/task/cpu.max", "800000 100000\n");
  EXPECT_EQ(cores("0::/pod/job/task\n"), 3U);
}

TEST_F(Cgroups, AContainerSeesItsOwnGroupAtTheRoot) {
  write_file(folder / "fs/cpu/cpu.cfs_quota_us", "50000\n");
  write_file(folder / "fs/cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cores("5:cpuset:/a\n4:cpu,cpuacct:/docker/1234\n"), 1U);
  EXPECT_EQ(cores("5:cpuset:/a\n"), std::nullopt);
}

TEST_F(Cgroups, NoQuotaAndOddFilesSetNoLimit) {
  write_file(folder / "fs/cpu.max", "max 100000\n");
  write_file(folder / "fs/cpu/cpu.cfs_quota_us", "-1\n");
  write_file(folder / "fs/cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cores("0::/\n1:cpu:/\nnonsense\n:\n\n"), std::nullopt);
}

}  // namespace
}  // namespace yoke::test
