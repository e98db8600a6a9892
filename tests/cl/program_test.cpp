#include <atomic>
#include <memory>
#include <set>

#include "fixture.hpp"

namespace yoke::test {
namespace {

using Programs = OpenCL;

TEST_F(Programs, AProgramKnowsItsSourceBuildAndKernels) {
  EXPECT_EQ(cl::get_program_info<cl::ProgramInfo::source>(program()), source);
  EXPECT_EQ(cl::get_program_build_info<cl::ProgramBuildInfo::status>(program(), device),
            cl::BuildStatus::success);
  EXPECT_TRUE(holds(cl::get_program_build_info<cl::ProgramBuildInfo::options>(program(), device),
                    {"-cl-kernel-arg-info"}));
  std::set<std::string> names;
  for (const Owned<cl::Kernel>& each : cl::create_kernels_in_program(program())) {
    names.insert(cl::get_kernel_info<cl::KernelInfo::function_name>(each));
  }
  EXPECT_EQ(names,
            (std::set<std::string>{"add", "fetch_2d", "fetch_3d", "follow", "geometry", "reverse", "twice"}));
  EXPECT_TRUE(refused(cl::Result::invalid_kernel_name, "clCreateKernel", [&] { (void)kernel("thrice"); }));
}

TEST_F(Programs, AFailedBuildCarriesTheLog) {
  const Owned<cl::Program> broken =
      cl::create_program_with_source(context, "kernel void k() { misspelt = 1; }");
  EXPECT_TRUE(throws(ErrorKind::compile, {"clBuildProgram", "misspelt"}, [&] { cl::build_program(broken); }));
  EXPECT_EQ(cl::get_program_build_info<cl::ProgramBuildInfo::status>(broken, device), cl::BuildStatus::error);
}

TEST_F(Programs, ABuildDropsItsCallbackHoweverItFails) {
  const auto calls = std::make_shared<std::atomic<int>>();
  const Owned<cl::Program> broken = cl::create_program_with_source(context, "#error stop");
  for (const char* const options : {"", "-no-such-option"}) {
    *calls = 0;
    EXPECT_THROW(cl::build_program(broken, device, options, [calls](cl::Program) { ++*calls; }), Error)
        << options;
    EXPECT_TRUE(eventually([&] { return calls.use_count() == 1; })) << options;
    EXPECT_LE(*calls, 1) << options;
  }
}

TEST_F(Programs, PartsCompileWithEmbeddedHeadersAndLinkAfterTheCompilerIsUnloaded) {
  cl::unload_compiler();
  cl::unload_platform_compiler(platform);

  // The second piece has no terminator, so only its length ends it.
  const std::string_view body =
      std::string_view("kernel void k(global int* v) { *v += AMOUNT + MORE; }junk").substr(0, 53);
  const Owned<cl::Program> header = cl::create_program_with_source(context, "#define AMOUNT 40");
  const Owned<cl::Program> part = cl::create_program_with_source(context, {"#include \"amount.h\"\n", body});
  std::atomic<cl::Program> compiled{}, linked{};
  cl::compile_program(part, device, "-DMORE=2", header, "amount.h",
                      [&](cl::Program done) { compiled = done; });
  ASSERT_TRUE(eventually([&] { return compiled == part.get(); }));
  const Owned<cl::Program> whole =
      cl::link_program(context, device, {}, part, [&](cl::Program done) { linked = done; });
  ASSERT_TRUE(eventually([&] { return linked == whole.get(); }));

  const Owned<cl::Kernel> k = cl::create_kernel(whole, "k");
  EXPECT_EQ(apply(k, {100}), Ints{142});
}

TEST_F(Programs, BinariesLoadOnEveryDeviceWithAStatusForEach) {
  const std::vector<cl::Device> all = cl::get_device_ids(platform, cl::DeviceType::all);
  const Owned<cl::Context> wide = cl::create_context({}, all);
  const Owned<cl::Program> original =
      cl::create_program_with_source(wide, "kernel void k(global int* v) { *v += 7; }");
  std::atomic<bool> built = false;
  cl::build_program(original, {}, {}, [&](cl::Program) { built = true; });
  ASSERT_TRUE(eventually([&] { return built.load(); }));
  std::vector<std::vector<std::byte>> binaries = cl::get_program_info<cl::ProgramInfo::binaries>(original);
  ASSERT_EQ(binaries.size(), all.size());
  EXPECT_EQ(binaries.back().size(), cl::get_program_info<cl::ProgramInfo::binary_sizes>(original).back());

  std::vector<cl::Result> statuses;
  const Owned<cl::Program> loaded = cl::create_program_with_binary(wide, all, binaries, &statuses);
  EXPECT_EQ(statuses, std::vector(all.size(), cl::Result::success));
  cl::build_program(loaded);
  const Owned<cl::Kernel> k = cl::create_kernel(loaded, "k");
  for (const cl::Device each : all) {
    int value = 1;
    const Owned<cl::CommandQueue> own = cl::create_command_queue(wide, each);
    const Owned<cl::Mem> buffer = cl::create_buffer(wide, read_write, std::array{value});
    cl::set_kernel_arg(k, 0, buffer);
    cl::enqueue_task(own, k);
    cl::enqueue_read_buffer(own, buffer, 0, value);
    EXPECT_EQ(value, 8);
  }

  binaries.back().assign(64, std::byte{1});
  if (on_nvidia()) {  // It first reads a binary when it builds.
    const Owned<cl::Program> damaged = cl::create_program_with_binary(wide, all, binaries);
    EXPECT_TRUE(refused(cl::Result::invalid_binary, "clBuildProgram", [&] { cl::build_program(damaged); }));
  } else {
    EXPECT_TRUE(refused(cl::Result::invalid_binary, "clCreateProgramWithBinary",
                        [&] { (void)cl::create_program_with_binary(wide, all, binaries, &statuses); }));
    std::vector expected(all.size(), cl::Result::success);
    expected.back() = cl::Result::invalid_binary;
    EXPECT_EQ(statuses, expected);
  }

  binaries.emplace_back();
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"binaries"},
                     [&] { (void)cl::create_program_with_binary(wide, all, binaries); }));
}

using Kernels = OpenCL;

TEST_F(Kernels, AKernelDescribesItselfAndItsArguments) {
  const Owned<cl::Kernel> reverse = kernel("reverse");
  EXPECT_EQ(cl::get_kernel_info<cl::KernelInfo::num_args>(reverse), 2U);
  EXPECT_EQ(cl::get_kernel_info<cl::KernelInfo::program>(reverse), program());
  EXPECT_EQ(cl::get_kernel_arg_info<cl::KernelArgInfo::name>(reverse, 1), "scratch");
  EXPECT_EQ(cl::get_kernel_arg_info<cl::KernelArgInfo::address_qualifier>(reverse, 1),
            cl::KernelArgAddressQualifier::local);
  EXPECT_EQ(cl::get_kernel_work_group_info<cl::KernelWorkGroupInfo::compile_work_group_size>(reverse, device),
            (std::array<std::size_t, 3>{4, 1, 1}));
}

TEST_F(Kernels, AClonedKernelKeepsTheValuesThatWereSet) {
  const Owned<cl::Kernel> add = kernel("add");
  cl::set_kernel_arg(add, 1, std::array{1, 20, 300, 4000});
  const Owned<cl::Kernel> clone = cl::clone_kernel(add);
  cl::set_kernel_arg(add, 1, std::array{1, 0, 0, 0});
  EXPECT_EQ(apply(add, {0, 1}), (Ints{1, 2}));
  EXPECT_EQ(apply(clone, {0, 1}), (Ints{4321, 4322}));
  EXPECT_TRUE(
      refused(cl::Result::invalid_arg_size, "clSetKernelArg", [&] { cl::set_kernel_arg(add, 1, 1); }));
}

TEST_F(Kernels, EachGroupHasItsLocalMemory) {
  const Owned<cl::Kernel> reverse = kernel("reverse");
  const Owned<cl::Mem> values = buffer_of(counting(8));
  cl::set_kernel_arg(reverse, 0, values);
  cl::set_kernel_arg(reverse, 1, cl::LocalMemory{4 * sizeof(int)});
  cl::enqueue_nd_range_kernel(queue, reverse, {}, {8}, {4});
  EXPECT_EQ(contents(values), (Ints{3, 2, 1, 0, 7, 6, 5, 4}));
}

TEST_F(Kernels, ARangeHasAnOffsetASizeAndAGroupOfOneRank) {
  const Owned<cl::Kernel> geometry = kernel("geometry");
  const Owned<cl::Mem> out = buffer_of(Ints(7));
  cl::set_kernel_arg(geometry, 0, out);
  cl::enqueue_nd_range_kernel(queue, geometry, {10, 20}, {6, 4}, {3, 2});
  EXPECT_EQ(contents(out), (Ints{2, 10, 20, 6, 4, 3, 2}));
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"local_work_size"}, [&] {
    cl::enqueue_nd_range_kernel(queue, geometry, {}, {6, 4}, {3});
  }));
}

TEST_F(Kernels, ANativeKernelGetsTheAddressesOfItsBuffers) {
  const Owned<cl::Mem> from = buffer_of({20}), to = buffer_of({1});
  const auto factor = std::make_shared<int>(2);
  const auto enqueue = [&] {
    cl::enqueue_native_kernel(
        queue, [factor](List<void*> at) { *static_cast<int*>(at[1]) += *factor * *static_cast<int*>(at[0]); },
        {from, to});
  };
  if (on_nvidia()) {
    EXPECT_TRUE(refused(cl::Result::invalid_operation, "clEnqueueNativeKernel", enqueue));
  } else {
    enqueue();
    EXPECT_EQ(contents(to), Ints{41});
  }
  EXPECT_TRUE(eventually([&] { return factor.use_count() == 1; }));
}

}  // namespace
}  // namespace yoke::test
