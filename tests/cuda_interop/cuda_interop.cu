// yoke in one program with the CUDA runtime API, a <<<>>> kernel and cuBLAS. Exits with 0 if all results are
// right.

#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <cstdio>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include <yoke/cl.hpp>
#include <yoke/cu.hpp>
#include <yoke/dlpack.hpp>
#include <yoke/interop.hpp>
#include <yoke/nccl.hpp>
#include <yoke/nvjitlink.hpp>
#include <yoke/nvrtc.hpp>
#include <yoke/yoke.hpp>

// nvcc must read the bindings too.
static_assert(std::is_same_v<yoke::ValueOf<yoke::cu::DeviceAttribute::warp_size>, int>);
static_assert(std::is_same_v<yoke::ValueOf<yoke::cl::DeviceInfo::name>, std::string>);
void launch_by_hand(yoke::cu::Function kernel, yoke::cu::DevicePtr x) {
  yoke::cu::launch_kernel(kernel, {1}, {1}, 0, nullptr, yoke::cu::pack_arguments(2.0F, x));
}

namespace {

constexpr int n = 1 << 20;

constexpr const char* source = R"(
extern "C" __global__ void count_up(float* values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] += i % 100;
})";

__global__ void triple(float* values, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] *= 3;
}

template <class Status>
void check(Status status) {
  if (status != Status{})
    throw std::runtime_error("a CUDA call gave " + std::to_string(static_cast<int>(status)));
}

void expect_multiples(const char* what, const std::vector<float>& values, int factor) {
  for (int i = 0; i < n; ++i) {
    if (values.at(i) != static_cast<float>(factor * (i % 100))) {
      throw std::runtime_error(std::string(what) + ": element " + std::to_string(i) + " is wrong");
    }
  }
  std::printf("ok: %s\n", what);
}

void run(cudaStream_t stream, float* memory, cublasHandle_t blas) {
  yoke::Queue queue = yoke::borrow_queue(stream);
  yoke::View<float> x = yoke::borrow_view(queue.device(), memory, n);

  check(cudaMemsetAsync(memory, 0, n * sizeof(float), stream));
  queue.launch(yoke::cover(n), yoke::compile(queue.device(), source).kernel("count_up"), x, n);
  std::vector<float> host(n);
  check(cudaMemcpyAsync(host.data(), memory, n * sizeof(float), cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));
  expect_multiples("yoke on the runtime API's stream and memory", host, 1);

  yoke::Buffer<float> y = queue.upload(x);
  queue.native([&] { triple<<<n / 256, 256, 0, yoke::cuda_stream(queue)>>>(yoke::cuda_pointer(y), n); });
  queue.keep(y);
  check(cudaGetLastError());
  expect_multiples("a <<<>>> kernel on a yoke buffer", queue.download(y), 3);

  const float two = 2;
  const auto add_twice_x = [&] {
    queue.native([&] {
      check(cublasSetStream(blas, yoke::cuda_stream(queue)));
      check(cublasSaxpy(blas, n, &two, yoke::cuda_pointer(x), 1, yoke::cuda_pointer(y), 1));
    });
    queue.keep(x);
    queue.keep(y);
  };
  add_twice_x();
  expect_multiples("cuBLAS through queue.native", queue.download(y), 5);

  const yoke::Graph graph = queue.capture(add_twice_x);
  queue.launch(graph);
  queue.launch(graph);
  expect_multiples("cuBLAS captured and replayed", queue.download(y), 9);
}

}  // namespace

int main() try {
  cudaStream_t stream = nullptr;
  float* memory = nullptr;
  cublasHandle_t blas = nullptr;
  check(cudaStreamCreate(&stream));
  check(cudaMalloc(&memory, n * sizeof(float)));
  check(cublasCreate(&blas));
  run(stream, memory, blas);
  check(cublasDestroy(blas));
  check(cudaFree(memory));
  check(cudaStreamDestroy(stream));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
