#include "drivers/fake_cuda/stream.hpp"

namespace yoke::test::fake {
namespace {

struct Event : Object {
  unsigned flags = 0;
  Mark mark;
  std::shared_ptr<Clock::time_point> time;
};

CUresult record_event(const char* function, CUevent handle, CUstream stream_handle) {
  return api(function, [&] {
    const auto event = find<Event>(handle);
    const auto stream = find_stream(stream_handle);
    require(event->context == stream->context, CUDA_ERROR_INVALID_HANDLE);
    auto time = std::make_shared<Clock::time_point>();
    enqueue(stream, Work::running([time] { *time = Clock::now(); }));
    event->mark = end_of(stream);
    event->time = time;
  });
}

}  // namespace
}  // namespace yoke::test::fake

CUresult cuEventCreate(CUevent* handle, unsigned flags) {
  return api(__func__, [&] {
    require(handle != nullptr && flags < 8);
    auto event = std::make_shared<fake::Event>();
    event->flags = flags;
    *handle = fake::add<CUevent>(event, "event", fake::current_context());
  });
}

CUresult cuEventDestroy_v2(CUevent event) {
  return api(__func__, Call::release, [&] { fake::destroy<fake::Event>(event); });
}

CUresult cuEventRecord(CUevent event, CUstream stream) { return fake::record_event(__func__, event, stream); }

CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned) {
  return fake::record_event(__func__, event, stream);
}

CUresult cuEventQuery(CUevent event) {
  return api(__func__, [&] {
    require(fake::poll(fake::find<fake::Event>(event)->mark), CUDA_ERROR_NOT_READY);
    fake::report_fault();
  });
}

CUresult cuEventSynchronize(CUevent event) {
  return api(__func__, [&] {
    // A copy, since another thread may record the event again during the wait.
    const fake::Mark mark = fake::find<fake::Event>(event)->mark;
    fake::finish(mark);
    fake::report_fault();
  });
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  return api(__func__, [&] {
    const auto first = fake::find<fake::Event>(start);
    const auto second = fake::find<fake::Event>(end);
    require(first->time && second->time && ((first->flags | second->flags) & CU_EVENT_DISABLE_TIMING) == 0,
            CUDA_ERROR_INVALID_HANDLE);
    require(first->mark.reached() && second->mark.reached(), CUDA_ERROR_NOT_READY);
    at(milliseconds) = std::chrono::duration<float, std::milli>(*second->time - *first->time).count();
  });
}

CUresult cuEventElapsedTime_v2(float* milliseconds, CUevent start, CUevent end) {
  return cuEventElapsedTime(milliseconds, start, end);
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned) {
  return api(__func__, [&] {
    fake::enqueue(fake::find_stream(stream), fake::Work::waiting_for(fake::find<fake::Event>(event)->mark));
  });
}
