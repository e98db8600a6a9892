#include "cu/cuda_test.hpp"

namespace yoke::test {
namespace {

using Tools = RealCuda;

TEST_F(Tools, NameAStatus) {
  EXPECT_EQ(cu::get_error_name(cu::Result::not_found), "CUDA_ERROR_NOT_FOUND");
  EXPECT_EQ(cu::get_error_string(cu::Result::out_of_memory), "out of memory");
}

TEST_F(Tools, FindAFunctionByName) {
  const auto [function, status] = cu::get_proc_address_v2("cuDriverGetVersion", 12000);
  ASSERT_EQ(status, cu::DriverProcAddressQueryResult::success);
  int version = 0;
  reinterpret_cast<cu::Result (*)(int*)>(function)(&version);
  EXPECT_EQ(version, cu::driver_get_version());
  EXPECT_EQ(cu::get_proc_address("cuDriverGetVersion", 11080), function);
}

TEST_F(Tools, LogWhyACallFailed) {
  const TempFolder folder;
  std::string heard;
  auto listener =
      cu::logs_register_callback([&](cu::LogLevel, std::string_view message) { heard += message; });
  auto for_memory = cu::logs_current();
  auto for_file = for_memory;
  EXPECT_EQ(refusal([] { cu::device_get(99); }), cu::Result::invalid_device);
  listener.reset();
  EXPECT_TRUE(holds(heard, {"cuDeviceGet"}));
  EXPECT_TRUE(holds(cu::logs_dump_to_memory(&for_memory), {"cuDeviceGet"}));
  cu::logs_dump_to_file(&for_file, folder / "log");
  EXPECT_TRUE(holds(read_file(folder / "log"), {"cuDeviceGet"}));
}

TEST_F(Tools, RememberAContextsCoreDumpFile) {
  cu::BoundContext::create(device).run([] {
    cu::coredump_set_attribute<cu::CoredumpSettings::file>("yoke.core");
    EXPECT_EQ(cu::coredump_get_attribute<cu::CoredumpSettings::file>(), "yoke.core");
    EXPECT_FALSE(cu::coredump_get_attribute<cu::CoredumpSettings::enable_on_exception>());
  });
}

TEST_F(Tools, StartAndStopTheProfilerWhenNoneIsAttached) {
  EXPECT_EQ(refusal([] { cu::profiler_start(); }), cu::Result::success);
  EXPECT_EQ(refusal([] { cu::profiler_stop(); }), cu::Result::success);
}

TEST_F(Tools, FindNoGraphicsDeviceWithoutAnOpenGlContext) {
  EXPECT_NE(refusal([] { cu::gl_get_devices(cu::GlDeviceList::all); }), cu::Result::success);
}

}  // namespace
}  // namespace yoke::test
