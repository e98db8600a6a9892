#include <string>
#include <thread>
#include <vector>

#include <yoke/api.hpp>
#include <yoke/cu/raw.hpp>
#include <yoke/nvrtc/raw.hpp>

#include "core/os.hpp"
#include "loader/new_process.hpp"

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace yoke::test {
namespace {

// A driver of version 11.8 in which every function that exists answers `scripted_status`.
std::vector<std::string> asked_symbols;
int scripted_status = 0;

int scripted_answer() { return scripted_status; }

int scripted_version(int* version) {
  *version = 11080;
  return 0;
}

void* scripted_driver(const char* symbol, void* /*user_data*/) {
  const std::string name = symbol;
  if (name == "cuDriverGetVersion") return reinterpret_cast<void*>(scripted_version);
  asked_symbols.push_back(name);
  return name == "cuCtxCreate_v4" ? nullptr : reinterpret_cast<void*>(scripted_answer);
}

TEST(Dispatch, EachFunctionResolvesOnceToTheSymbolOfItsOwnAbi) {
  in_new_process([] {
    cu::set_resolver(scripted_driver);
    EXPECT_TRUE(asked_symbols.empty());
    for (int i = 0; i < 2; ++i) {
      cu::raw::ctx_create(nullptr, {}, {});
      cu::raw::ctx_synchronize();
      cu::raw::ctx_synchronize_v2(nullptr);
      cu::raw::event_elapsed_time(nullptr, nullptr, nullptr);
      cu::raw::memcpy_htod({}, nullptr, 0);
    }
    EXPECT_EQ(asked_symbols,
              (std::vector<std::string>{"cuCtxCreate_v2", "cuCtxSynchronize", "cuCtxSynchronize_v2",
                                        "cuEventElapsedTime", "cuMemcpyHtoD_v2"}));
  });
}

TEST(Dispatch, ThePerThreadDefaultStreamPicksTheTwinSymbols) {
  in_new_process([] {
    cu::set_resolver(scripted_driver);
    cu::use_per_thread_default_stream();
    cu::raw::memcpy_htod({}, nullptr, 0);
    cu::raw::stream_query(nullptr);
    cu::raw::mem_free({});
    EXPECT_EQ(asked_symbols,
              (std::vector<std::string>{"cuMemcpyHtoD_v2_ptds", "cuStreamQuery_ptsz", "cuMemFree_v2"}));
  });
}

TEST(Dispatch, ChoicesAfterFirstUseAreRefused) {
  in_new_process([] {
    cu::set_resolver(scripted_driver);
    cu::raw::init(0);
    EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"before"}, [] { cu::use_per_thread_default_stream(); }));
    EXPECT_TRUE(throws(ErrorKind::invalid_argument, {}, [] { cu::set_resolver(scripted_driver); }));
  });
}

TEST(Dispatch, AMissingSymbolFailsThatCallAloneAndNamesTheVersions) {
  in_new_process([] {
    cu::set_resolver(scripted_driver);
    EXPECT_FALSE(cu::has<cu::Api::ctx_create_v4>());
    EXPECT_TRUE(cu::has<cu::Api::ctx_create>());
    const cu::Result status = cu::raw::ctx_create_v4(nullptr, nullptr, {}, {});
    EXPECT_EQ(status, cu::Result::shared_object_symbol_not_found);
    EXPECT_TRUE(throws(ErrorKind::unavailable, {"cuCtxCreate_v4", "version 11.8", "needs version 12.5"},
                       [&] { cu::detail::check(cu::Api::ctx_create_v4, status); }));
    EXPECT_EQ(cu::raw::init(0), cu::Result::success);
  });
}

TEST(Dispatch, AMissingLibraryFailsItsOwnCallsAndNamesThePath) {
  in_new_process([] {
    const ScopedVariable nvrtc_file("YOKE_NVRTC_LIBRARY", "/no/such/libnvrtc.so");
    cu::set_resolver(scripted_driver);
    EXPECT_FALSE(nvrtc::available());
    EXPECT_FALSE(nvrtc::has<nvrtc::Api::version>());
    EXPECT_EQ(nvrtc::raw::get_error_string(nvrtc::Result::success), nullptr);
    EXPECT_TRUE(throws(ErrorKind::unavailable, {"nvrtcVersion", "/no/such/libnvrtc.so"}, [] {
      nvrtc::detail::check(nvrtc::Api::version, nvrtc::raw::version(nullptr, nullptr));
    }));
    EXPECT_TRUE(throws(ErrorKind::unavailable, {"/no/such/libnvrtc.so"},
                       [] { nvrtc::detail::require(nvrtc::Api::get_error_string); }));
    EXPECT_TRUE(cu::available());
  });
}

TEST(Dispatch, ADriversOwnStatusIsNotMistakenForAMissingSymbol) {
  in_new_process([] {
    cu::set_resolver(scripted_driver);
    cu::raw::ctx_create_v4(nullptr, nullptr, {}, {});
    scripted_status = static_cast<int>(cu::Result::shared_object_symbol_not_found);
    EXPECT_TRUE(throws(ErrorKind::driver, {"cuModuleLoad failed"},
                       [] { cu::detail::check(cu::Api::module_load, cu::raw::module_load(nullptr, "")); }));
  });
}

TEST(Dispatch, LibrariesReportTheirVersions) {
  in_new_process([] {
    cu::set_resolver(scripted_driver);
    std::string version;
    for (const LibraryInfo& library : libraries()) version += library.name == "cu" ? library.version : "";
    EXPECT_EQ(version, "11.8");
  });
}

TEST(Dispatch, FirstUseFromSixteenThreadsAtOnceWorks) {
  in_new_process([] {
    const ScopedVariable driver("YOKE_CUDA_LIBRARY",
                                built_file(os::is_windows ? "libfake_cuda.dll" : "libfake_cuda.so"));
    std::vector<int> counts(16);
    std::vector<std::thread> threads;
    for (int& count : counts) {
      threads.emplace_back([&count] {
        cu::raw::init(0);
        cu::raw::device_get_count(&count);
      });
    }
    for (std::thread& thread : threads) thread.join();
    EXPECT_EQ(counts, std::vector<int>(16, 2));
  });
}

#ifndef _WIN32
TEST(Dispatch, AForkedChildGetsAClearErrorEvenFromAResolvedFunction) {
  in_new_process([] {
    const ScopedVariable driver("YOKE_CUDA_LIBRARY",
                                built_file(os::is_windows ? "libfake_cuda.dll" : "libfake_cuda.so"));
    ASSERT_EQ(cu::raw::init(0), cu::Result::success);
    const pid_t child = fork();
    if (child == 0) {
      _exit(throws(ErrorKind::unavailable, {"cuInit", "fork"},
                   [] { cu::detail::check(cu::Api::init, cu::raw::init(0)); })
                ? 0
                : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
    EXPECT_EQ(cu::raw::init(0), cu::Result::success);
  });
}
#endif

TEST(Dispatch, ATraceHasEachCallWithItsArgumentsDecoded) {
  const TempFolder folder;
  // The new process runs this test from its start, and must not pick a folder of its own.
  const char* inherited = std::getenv("YOKE_TRACE");
  const ScopedVariable trace("YOKE_TRACE", inherited != nullptr ? inherited : folder / "trace.json");
  in_new_process([] {
    const ScopedVariable driver("YOKE_CUDA_LIBRARY",
                                built_file(os::is_windows ? "libfake_cuda.dll" : "libfake_cuda.so"));
    cu::Context context = nullptr;
    cu::Stream stream = nullptr;
    cu::Array array = nullptr;
    const cu::ArrayDescriptor shape{
        .width = 7, .height = 3, .format = cu::ArrayFormat::float_, .num_channels = 1};
    int count = 0;
    cu::raw::init(0);
    cu::raw::device_get_count(&count);
    cu::raw::ctx_create(&context, {}, cu::Device(0));
    cu::raw::stream_create(&stream, cu::StreamFlags::non_blocking);
    cu::raw::array_create(&array, &shape);
    cu::Module module = nullptr;
    cu::raw::module_load(&module, "absent.ptx");
    cu::raw::mem_free(cu::DevicePtr(0));
    cu::raw::mem_free(cu::DevicePtr(0x1230));
  });
  EXPECT_TRUE(holds(
      read_file(folder / "trace.json"),
      {"cuDeviceGetCount", "count=&2", "flags=non_blocking", "CUDA_SUCCESS", "absent.ptx", "dptr=0x1230",
       "ArrayDescriptor{width: 7, height: 3, format: float_, num_channels: 1}", "CUDA_ERROR_"}));
}

TEST(Status, AnErrorHasItsKindCodeCallAndAdviceWithNoDriver) {
  const Error error =
      cu::detail::make_error(cu::Api::mem_alloc, cu::Result::out_of_memory, "asked for 8 bytes");
  EXPECT_EQ(error.kind(), ErrorKind::out_of_memory);
  EXPECT_EQ(error.code(), 2);
  EXPECT_EQ(error.call(), "cuMemAlloc");
  EXPECT_TRUE(
      holds(error.what(), {"cuMemAlloc", "CUDA_ERROR_OUT_OF_MEMORY", "Free memory", "asked for 8 bytes"}));
}

TEST(Status, AStickyFaultSaysThatTheProcessMustRestart) {
  for (const int status : {226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721}) {
    EXPECT_TRUE(throws(ErrorKind::device_lost, {"must restart"}, [&] {
      cu::detail::fail(cu::Api::ctx_synchronize, static_cast<cu::Result>(status));
    })) << status;
  }
}

TEST(Status, AStatusFromANewerDriverIsGivenByNumber) {
  EXPECT_TRUE(throws(ErrorKind::driver, {"cuInit", "12345"},
                     [] { cu::detail::fail(cu::Api::init, static_cast<cu::Result>(12345)); }));
}

TEST(ApiIndex, GivesEachAbiItsSymbolAndVersion) {
  std::vector<std::string> found;
  for (const ApiEntry& entry : api_index()) {
    if (!entry.c_name.starts_with("cuCtxCreate")) continue;
    found.push_back(std::string(entry.name) + " " + std::string(entry.symbol) + " " +
                    std::string(entry.since));
  }
  EXPECT_EQ(found,
            (std::vector<std::string>{"ctx_create cuCtxCreate_v2 3.2", "ctx_create_v3 cuCtxCreate_v3 11.4",
                                      "ctx_create_v4 cuCtxCreate_v4 12.5"}));
}

}  // namespace
}  // namespace yoke::test
