#include <yoke/nvrtc.hpp>

#include <algorithm>
#include <atomic>
#include <memory>

#include "support/support.hpp"

namespace yoke::test {
namespace {

class Nvrtc : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!nvrtc::available()) GTEST_SKIP() << "NVRTC is not installed";
  }
};

TEST_F(Nvrtc, GivesTextAsStringsAndBinariesAsBytes) {
  const std::vector<int> archs = nvrtc::get_supported_archs();
  ASSERT_EQ(std::ranges::count(archs, 90), 1);
  const auto program =
      nvrtc::create_program("#include \"n.h\"\ntemplate <class T> __global__ void k(T* p) { *p = N; }",
                            "k.cu", {"#define N 1234"}, {"n.h"});
  nvrtc::add_name_expression(program, "k<int>");
  nvrtc::compile_program(program, std::vector<std::string>{"--gpu-architecture=sm_90"});

  EXPECT_EQ(nvrtc::get_lowered_name(program, "k<int>"), "_Z1kIiEvPT_");
  EXPECT_EQ(nvrtc::get_program_log(program), "");
  const std::string ptx = nvrtc::get_ptx(program);
  EXPECT_TRUE(holds(ptx, {".target sm_90", "1234"}));
  EXPECT_EQ(ptx.size() + 1, nvrtc::get_ptx_size(program));
  const std::vector<std::byte> cubin = nvrtc::get_cubin(program);
  EXPECT_EQ(cubin.size(), nvrtc::get_cubin_size(program));
  EXPECT_EQ(cubin.at(1), std::byte{'E'});
}

TEST_F(Nvrtc, PutsTheLogIntoACompileError) {
  const auto program = nvrtc::create_program("\n__global__ void k() { missing(); }", "mine.cu");
  EXPECT_TRUE(throws(ErrorKind::compile, {"nvrtcCompileProgram", "mine.cu(2)", "missing"},
                     [&] { nvrtc::compile_program(program); }));
}

TEST_F(Nvrtc, KeepsAFlowCallbackUntilItsProgramGoes) {
  if (!nvrtc::has<nvrtc::Api::set_flow_callback>()) GTEST_SKIP() << "this NVRTC is older than 12.8";
  const auto asked = std::make_shared<std::atomic<int>>();
  auto program = nvrtc::create_program("__global__ void k() {}");
  nvrtc::set_flow_callback(program, [asked] { return ++*asked < 0; });
  nvrtc::compile_program(program);
  EXPECT_GT(*asked, 0);
  EXPECT_EQ(asked.use_count(), 2);
  program.reset();
  EXPECT_EQ(asked.use_count(), 1);
}

TEST_F(Nvrtc, StopsWhenItsFlowCallbackSaysSo) {
  if (!nvrtc::has<nvrtc::Api::set_flow_callback>()) GTEST_SKIP() << "this NVRTC is older than 12.8";
  const auto program = nvrtc::create_program("__global__ void k() {}");
  nvrtc::set_flow_callback(program, [] { return true; });
  EXPECT_TRUE(throws(ErrorKind::driver, {"CANCELLED"}, [&] { nvrtc::compile_program(program); }));
}

}  // namespace
}  // namespace yoke::test
