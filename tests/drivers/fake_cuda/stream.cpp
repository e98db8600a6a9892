#include "drivers/fake_cuda/stream.hpp"

#include <algorithm>
#include <type_traits>

#include "drivers/fake_cuda/memory.hpp"

namespace yoke::test::fake {
namespace {

std::shared_ptr<Stream> default_stream(const std::shared_ptr<Context>& context, bool legacy) {
  auto stream = std::make_shared<Stream>();
  stream->legacy = legacy;
  add_object(stream, nullptr, context);
  return stream;
}

std::shared_ptr<Stream> per_thread_stream(const std::shared_ptr<Context>& context) {
  thread_local std::map<void*, void*> handles;
  void*& handle = handles[context->handle];
  if (!driver().objects.contains(handle)) handle = default_stream(context, false)->handle;
  return find<Stream>(handle);
}

CUresult create_stream(const char* function, CUstream* handle, unsigned flags, int priority) {
  return api(function, [&] {
    require(handle != nullptr && flags <= CU_STREAM_NON_BLOCKING);
    auto stream = std::make_shared<Stream>();
    stream->flags = flags;
    stream->priority = std::clamp(priority, greatest_priority, 0);
    *handle = add<CUstream>(stream, "stream", current_context());
  });
}

template <class T>
CUresult wait_value(const char* function, CUstream stream, CUdeviceptr address, T value, unsigned flags) {
  return api(function, [&] {
    require(address % sizeof(T) == 0);
    Work work;
    work.ready = [place = locate(address, sizeof(T)), value, test = flags & 3U] {
      if (place.memory->released) return true;
      const T seen = __atomic_load_n(reinterpret_cast<const T*>(place.data), __ATOMIC_ACQUIRE);
      if (test == CU_STREAM_WAIT_VALUE_EQ) return seen == value;
      if (test == CU_STREAM_WAIT_VALUE_AND) return (seen & value) != 0;
      if (test == CU_STREAM_WAIT_VALUE_NOR) return static_cast<T>(~(seen | value)) != 0;
      return static_cast<std::make_signed_t<T>>(seen - value) >= 0;
    };
    submit(find_stream(stream), {CU_GRAPH_NODE_TYPE_BATCH_MEM_OP, {work}});
  });
}

template <class T>
CUresult write_value(const char* function, CUstream stream, CUdeviceptr address, T value) {
  return api(function, [&] {
    require(address % sizeof(T) == 0);
    const auto write = [place = locate(address, sizeof(T)), value] {
      __atomic_store_n(reinterpret_cast<T*>(place.use()), value, __ATOMIC_RELEASE);
    };
    submit(find_stream(stream), {CU_GRAPH_NODE_TYPE_BATCH_MEM_OP, {Work::running(write)}});
  });
}

}  // namespace

std::shared_ptr<Stream> find_stream(CUstream handle) {
  if (handle == nullptr) handle = this_thread().per_thread_stream ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
  if (handle == CU_STREAM_PER_THREAD) return per_thread_stream(current_context());
  if (handle != CU_STREAM_LEGACY) return find<Stream>(handle);
  const auto context = current_context();
  if (!context->legacy_stream) context->legacy_stream = default_stream(context, true);
  return context->legacy_stream;
}

Operation host_operation(CUhostFn function, void* data) {
  require(function != nullptr);
  const auto call = [function, data] {
    std::unique_lock lock(driver().mutex);
    if (driver().settings.fault != CUDA_SUCCESS) return;
    lock.unlock();
    function(data);
  };
  return {CU_GRAPH_NODE_TYPE_HOST, {Work::running(call, true)}};
}

}  // namespace yoke::test::fake

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  return fake::create_stream(__func__, stream, flags, 0);
}

CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int priority) {
  return fake::create_stream(__func__, stream, flags, priority);
}

CUresult cuStreamDestroy_v2(CUstream stream) {
  return api(__func__, Call::release, [&] { fake::destroy<fake::Stream>(stream); });
}

CUresult cuStreamGetFlags(CUstream stream, unsigned* flags) {
  return api(__func__, [&] { at(flags) = fake::find_stream(stream)->flags; });
}

CUresult cuStreamGetPriority(CUstream stream, int* priority) {
  return api(__func__, [&] { at(priority) = fake::find_stream(stream)->priority; });
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) {
  return api(__func__,
             [&] { at(context) = static_cast<CUcontext>(fake::find_stream(stream)->context->handle); });
}

CUresult cuStreamQuery(CUstream handle) {
  return api(__func__, [&] {
    const auto stream = fake::find_stream(handle);
    fake::refuse_in_capture(*stream);
    require(fake::poll(fake::end_of(stream)), CUDA_ERROR_NOT_READY);
    fake::report_fault();
  });
}

CUresult cuStreamSynchronize(CUstream stream) {
  return api(__func__, [&] {
    fake::finish_stream(fake::find_stream(stream));
    fake::report_fault();
  });
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
  return api(__func__,
             [&] { fake::submit(fake::find_stream(stream), fake::host_operation(function, data)); });
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void* data, unsigned flags) {
  return api(__func__, [&] {
    require(callback != nullptr && flags == 0);
    const auto call = [=] {
      std::unique_lock lock(fake::driver().mutex);
      const CUresult status = fake::driver().settings.fault;
      lock.unlock();
      callback(stream, status, data);
    };
    fake::enqueue(fake::find_stream(stream), fake::Work::running(call, true));
  });
}

CUresult cuStreamAttachMemAsync(CUstream stream, CUdeviceptr address, size_t bytes, unsigned flags) {
  return api(__func__, [&] {
    const auto memory = fake::locate(address, 1).memory;
    require(memory->type == fake::Memory::managed && (bytes == 0 || bytes == memory->bytes));
    require(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST || flags == CU_MEM_ATTACH_SINGLE);
    require(flags != CU_MEM_ATTACH_SINGLE || !fake::find_stream(stream)->legacy);
    fake::enqueue(fake::find_stream(stream), {});
  });
}

CUresult cuStreamWaitValue32_v2(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned flags) {
  return fake::wait_value(__func__, stream, address, value, flags);
}

CUresult cuStreamWaitValue64_v2(CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned flags) {
  return fake::wait_value(__func__, stream, address, value, flags);
}

CUresult cuStreamWriteValue32_v2(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned) {
  return fake::write_value(__func__, stream, address, value);
}

CUresult cuStreamWriteValue64_v2(CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned) {
  return fake::write_value(__func__, stream, address, value);
}
