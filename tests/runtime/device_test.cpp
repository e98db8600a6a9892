#include <cctype>
#include <set>
#include <string>

#include "runtime/harness/fixture.hpp"

namespace yoke::test {
namespace {

using Devices = RuntimeTest;

TEST_F(Devices, EachIsSelectedByItsOwnId) {
  std::set<std::string> ids;
  for (const Device& listed : devices()) {
    EXPECT_EQ(select_device(listed.id()), listed);
    EXPECT_TRUE(listed.id().starts_with(to_string(listed.backend()) + ":"));
    EXPECT_TRUE(ids.insert(listed.id()).second);
  }
  EXPECT_TRUE(ids.contains(device.id()));
}

TEST_F(Devices, AreSelectedByBackendByKindAndByPartOfANameInAnyCase) {
  EXPECT_EQ(select_device(to_string(device.backend())).backend(), device.backend());
  EXPECT_EQ(select_device(to_string(device.properties().kind)).properties().kind, device.properties().kind);

  std::string part = device.name().substr(1);
  for (char& c : part) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  EXPECT_EQ(select_device(part).name(), device.name());
}

TEST_F(Devices, ASelectorThatMatchesNothingListsWhatExists) {
  EXPECT_TRUE(throws(ErrorKind::unavailable, {"\"abacus\"", device.id(), device.name()},
                     [] { select_device("abacus"); }));
  const ScopedVariable choice("YOKE_DEVICE", to_string(device.backend()) + ":99");
  EXPECT_TRUE(throws(ErrorKind::unavailable, {"YOKE_DEVICE", ":99", device.id()}, [] { select_device(); }));
}

TEST_F(Devices, WithNoChoiceACudaGpuComesFirst) {
  const ScopedVariable choice("YOKE_DEVICE", "");
  const std::vector<Device> gpus = devices(Backend::cuda);
  EXPECT_EQ(select_device(), gpus.empty() ? select_device("opencl") : gpus.front());
}

TEST_F(Devices, ReportTheLimitsThatTheStandardsPromise) {
  const DeviceProperties& properties = device.properties();
  EXPECT_FALSE(properties.vendor.empty());
  EXPECT_FALSE(properties.driver_version.empty());
  EXPECT_TRUE(properties.architecture.starts_with(on_cuda() ? "sm_" : "OpenCL "));
  EXPECT_GE(properties.memory_bytes, properties.max_allocation_bytes);
  EXPECT_GE(properties.max_allocation_bytes, std::size_t{128} << 20);
  EXPECT_GE(properties.alignment_bytes, 128U);
  EXPECT_GE(properties.max_shared_bytes, 32U << 10);
  EXPECT_GE(properties.compute_units, 1U);
  EXPECT_GE(properties.max_block_threads, properties.max_block[0]);
  EXPECT_EQ(properties.warp_threads, properties.vendor.starts_with("NVIDIA") ? 32U : 1U);
}

TEST_F(Devices, QueuesAndBuffersKnowTheirs) {
  EXPECT_EQ(queue.device(), device);
  EXPECT_EQ(queue.alloc<int>(4).slice(1, 2).device(), device);
  EXPECT_NE(other_device(), device);
}

}  // namespace
}  // namespace yoke::test
