// Misuse that must not compile. Each refusal stands beside the nearest call that must, so none holds by
// accident.
#include <array>
#include <list>
#include <span>
#include <string>
#include <vector>

#include <yoke/cl.hpp>
#include <yoke/cu.hpp>
#include <yoke/nvrtc.hpp>

namespace yoke::misuse {

#define YOKE_ACCEPTS(name, function) \
  template <class... Args>           \
  concept name = requires { function(std::declval<Args>()...); }

YOKE_ACCEPTS(Synchronizes, cu::stream_synchronize);
YOKE_ACCEPTS(Frees, cu::mem_free);
YOKE_ACCEPTS(FreesHost, cu::mem_free_host);
YOKE_ACCEPTS(FreesAsync, cu::mem_free_async);
YOKE_ACCEPTS(DestroysStream, cu::stream_destroy);
YOKE_ACCEPTS(DestroysProgram, nvrtc::destroy_program);
YOKE_ACCEPTS(ReleasesMem, cl::release_mem_object);
YOKE_ACCEPTS(FreesSvm, cl::enqueue_svm_free);
YOKE_ACCEPTS(DestroysTexture, cu::tex_object_destroy);
YOKE_ACCEPTS(CreatesStream, cu::stream_create);
YOKE_ACCEPTS(Uploads, cu::memcpy_htod);
YOKE_ACCEPTS(Downloads, cu::memcpy_dtoh);
YOKE_ACCEPTS(UploadsAsync, cu::memcpy_htod_async);
YOKE_ACCEPTS(DownloadsAsync, cu::memcpy_dtoh_async);
YOKE_ACCEPTS(SetsBorder, cu::tex_ref_set_border_color);
YOKE_ACCEPTS(Waits, cl::wait_for_events);
YOKE_ACCEPTS(Borrows, borrowed);
YOKE_ACCEPTS(Keeps, kept);
YOKE_ACCEPTS(Packs, cu::pack_arguments);
YOKE_ACCEPTS(FreesInGraph, cu::graph_add_mem_free_node);
YOKE_ACCEPTS(GraphRetains, cu::graph_retain_user_object);
YOKE_ACCEPTS(CreatesBuffer, cl::create_buffer);

#undef YOKE_ACCEPTS

template <class T>
concept HasGet = requires { std::declval<T>().get(); };
template <class T>
concept HasData = requires { std::declval<T>().data(); };
template <class A, class B>
concept Combines = requires(A a, B b) { a | b; };
template <auto Key>
concept IsDeviceInfo = requires(cl::Device device) { cl::get_device_info<Key>(device); };
template <class Value>
concept IsPlatformValue = requires(cl::ContextProperties list, Value value) {
  list.template set<cl::ContextProperty::platform>(value);
};

using Floats = std::vector<float>;

// Mixed handles
static_assert(Synchronizes<cu::Stream> && !Synchronizes<cu::Event> && !Synchronizes<cl::CommandQueue>);
static_assert(Synchronizes<Owned<cu::Stream>&> && !Synchronizes<Owned<cu::Event>&> && !Synchronizes<void*>);
static_assert(DestroysTexture<cu::TexObject> && !DestroysTexture<cu::SurfObject> &&
              !DestroysTexture<cu::DevicePtr>);
static_assert(Frees<cu::DevicePtr> && !Frees<unsigned long long> && !Frees<void*>);
static_assert(Waits<std::vector<Owned<cl::Event>>&> && !Waits<std::vector<cu::Event>&> &&
              !Waits<std::nullptr_t>);

// Mixed flags
static_assert(CreatesStream<cu::StreamFlags> && !CreatesStream<cu::EventFlags> && !CreatesStream<unsigned>);
static_assert(Combines<cu::EventFlags, cu::EventFlags> && !Combines<cu::EventFlags, cu::StreamFlags>);
static_assert(Combines<Flags<cl::MemFlags>, cl::MemFlags> && !Combines<Flags<cl::MemFlags>, cl::MapFlags>);

// A handle from a temporary
static_assert(Synchronizes<const Owned<cu::Stream>&> && !Synchronizes<Owned<cu::Stream>>);
static_assert(std::is_convertible_v<Owned<cu::DevicePtr>&, cu::DevicePtr> &&
              !std::is_constructible_v<cu::DevicePtr, Owned<cu::DevicePtr>>);
static_assert(HasGet<Owned<cu::Stream>&> && !HasGet<Owned<cu::Stream>>);
static_assert(Packs<Owned<cu::DevicePtr>&> && !Packs<Owned<cu::DevicePtr>>);
static_assert(HasData<cu::PackedArguments&> && !HasData<cu::PackedArguments>);
static_assert(HasData<cl::Mapping&> && !HasData<cl::Mapping>);

// Two owners
static_assert(std::is_nothrow_move_constructible_v<Owned<cl::Mem>> &&
              !std::is_copy_constructible_v<Owned<cl::Mem>>);
static_assert(!Frees<Owned<cu::DevicePtr>&> && !Frees<Owned<cu::DevicePtr>>);
static_assert(FreesHost<void*> && !FreesHost<Owned<void*>&>);
static_assert(FreesAsync<cu::DevicePtr, Owned<cu::Stream>&> &&
              !FreesAsync<Owned<cu::DevicePtr>&, cu::Stream>);
static_assert(DestroysStream<cu::Stream> && !DestroysStream<Owned<cu::Stream>&>);
static_assert(DestroysProgram<nvrtc::Program> && !DestroysProgram<Owned<nvrtc::Program>&>);
static_assert(ReleasesMem<cl::Mem> && !ReleasesMem<const Owned<cl::Mem>&>);
static_assert(FreesSvm<cl::CommandQueue, std::vector<void*>&> &&
              !FreesSvm<cl::CommandQueue, std::vector<Owned<void*>>&>);
static_assert(FreesInGraph<cu::Graph, cu::GraphNode, cu::DevicePtr> &&
              !FreesInGraph<cu::Graph, cu::GraphNode, Owned<cu::DevicePtr>&>);
static_assert(GraphRetains<cu::Graph, Owned<cu::UserObject>&, unsigned> &&
              GraphRetains<cu::Graph, cu::UserObject, unsigned, cu::UserObjectRetainFlags> &&
              !GraphRetains<cu::Graph, Owned<cu::UserObject>&, unsigned, cu::UserObjectRetainFlags>);

// A value that would be taken for a size
static_assert(CreatesBuffer<cl::Context, cl::MemFlags, int> &&
              CreatesBuffer<cl::Context, cl::MemFlags, Bytes> &&
              !CreatesBuffer<cl::Context, cl::MemFlags, float&>);

// Host memory of unknown size, or that is no plain data
static_assert(Uploads<cu::DevicePtr, Floats> && Uploads<cu::DevicePtr, float> &&
              !Uploads<cu::DevicePtr, float*>);
static_assert(Uploads<cu::DevicePtr, std::vector<std::array<float, 2>>&> &&
              !Uploads<cu::DevicePtr, std::vector<Floats>&>);
static_assert(!Uploads<cu::DevicePtr, std::vector<std::span<float>>&> &&
              !Uploads<cu::DevicePtr, std::list<float>&>);
static_assert(!Uploads<cu::DevicePtr, std::vector<bool>&> && !Uploads<cu::DevicePtr, Borrowed<Bytes>>);
static_assert(Downloads<Floats&, cu::DevicePtr> && !Downloads<const Floats&, cu::DevicePtr>);
static_assert(Downloads<std::span<float>, cu::DevicePtr> && !Downloads<Floats, cu::DevicePtr>);
static_assert(Packs<int, std::array<float, 4>> && !Packs<std::string> && !Packs<std::span<float>>);

// Host memory that a call goes on using
static_assert(UploadsAsync<cu::DevicePtr, Borrowed<WritableBytes>, cu::Stream> &&
              !UploadsAsync<cu::DevicePtr, Floats&, cu::Stream>);
static_assert(DownloadsAsync<Borrowed<WritableBytes>, cu::DevicePtr, cu::Stream> &&
              !DownloadsAsync<Borrowed<Bytes>, cu::DevicePtr, cu::Stream>);
static_assert(Borrows<Floats&> && Borrows<std::span<float>> && !Borrows<Floats> && !Borrows<float>);
static_assert(Keeps<Floats> && Keeps<std::shared_ptr<Floats>&> && !Keeps<Floats&> &&
              !Keeps<std::span<float>>);

// Fixed arrays and typed keys
static_assert(SetsBorder<cu::TexRef, std::array<float, 4>> && !SetsBorder<cu::TexRef, std::array<float, 3>>);
static_assert(IsDeviceInfo<cl::DeviceInfo::name> && !IsDeviceInfo<cl::PlatformInfo::name>);
static_assert(IsPlatformValue<cl::Platform> && !IsPlatformValue<cl::Device> && !IsPlatformValue<int>);

}  // namespace yoke::misuse
