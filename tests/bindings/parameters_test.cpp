#include <array>
#include <cstring>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <yoke/cl.hpp>
#include <yoke/cu.hpp>

#include "bindings/recorded_errors.hpp"
#include "bindings/support.hpp"
#include "support/support.hpp"

namespace yoke::test {
namespace {

template <class T>
std::vector<T> items_of(List<T> list) {
  return {list.begin(), list.end()};
}

std::string text_of(CString text) { return text.c_str() == nullptr ? "(null)" : text.c_str(); }

template <class Key>
std::vector<std::uint64_t> first_words(const PropertyList<Key>& properties, std::size_t count) {
  const detail::TerminatedList list(properties);
  return {list.data(), list.data() + count};
}

InfoValue answer_of(Bytes bytes, InfoValue::Size size = InfoValue::Size::exact) {
  const auto* first = static_cast<const std::byte*>(bytes.data());
  return InfoValue({first, first + bytes.size_bytes()}, size);
}

TEST(Bytes, CoverAValueARangeOrNestedArrays) {
  const double value = 1;
  const std::vector<std::int16_t> range(5);
  const float grid[2][3] = {};  // NOLINT(modernize-avoid-c-arrays): what is tested
  std::array<std::array<int, 4>, 3> nested{};

  EXPECT_EQ(Bytes(value).data(), &value);
  EXPECT_EQ(Bytes(value).size_bytes(), 8U);
  EXPECT_EQ(Bytes(range).data(), range.data());
  EXPECT_EQ(Bytes(range).size_bytes(), 10U);
  EXPECT_EQ(Bytes(std::span(range).subspan(1)).data(), &range[1]);
  EXPECT_EQ(Bytes(grid).size_bytes(), 24U);
  EXPECT_EQ(Bytes(WritableBytes(nested)).size_bytes(), 48U);
  EXPECT_EQ(borrowed(nested).bytes().data(), nested.data());
}

TEST(Kept, OwnsTheContainerThatWasMovedIn) {
  std::vector<int> values = {1, 2, 3};
  const int* storage = values.data();
  const Kept<Bytes> memory = kept(std::move(values));
  EXPECT_EQ(memory.bytes().data(), storage);
  EXPECT_EQ(memory.bytes().size_bytes(), 12U);
  EXPECT_EQ(memory.owner().use_count(), 1);
}

TEST(List, TakesBracesOneItemOrARangeOfWhatConverts) {
  std::vector<Owned<int>> owners;
  for (const int handle : {4, 5}) owners.emplace_back(handle, [](int) {});

  EXPECT_EQ(items_of<int>({1, 2}), (std::vector{1, 2}));
  EXPECT_EQ(items_of<int>(3), std::vector{3});
  EXPECT_EQ(items_of<int>(owners), (std::vector{4, 5}));
  EXPECT_EQ(items_of<int>(owners[1]), std::vector{5});
  EXPECT_EQ(items_of<std::string_view>("one"), std::vector<std::string_view>{"one"});
}

TEST(List, OfBytesTakesAByteVectorAsOneItem) {
  const std::vector<std::byte> binary(9);
  const std::vector<std::vector<std::byte>> binaries(2, binary);
  EXPECT_EQ(items_of<Bytes>(binary).size(), 1U);
  EXPECT_EQ(items_of<Bytes>(binaries).at(1).size_bytes(), 9U);
}

TEST(List, IsNullWhenEmpty) {
  std::vector<int> emptied(3);
  emptied.clear();
  EXPECT_EQ(List<int>(emptied).data(), nullptr);
}

TEST(CString, EndsWhereItsViewDoes) {
  EXPECT_EQ(text_of(std::string_view("kernel_name").substr(0, 6)), "kernel");
  EXPECT_EQ(text_of(std::filesystem::path("a.ptx")), "a.ptx");
  EXPECT_EQ(text_of({}), "(null)");
}

TEST(InfoValue, IsReadAsTextAListOrAValue) {
  EXPECT_EQ(answer_of("name").as<std::string>(), "name");
  EXPECT_EQ(answer_of(std::array{1, 2}).as<std::vector<int>>(), (std::vector{1, 2}));
  EXPECT_TRUE(answer_of(256).as<bool>());
  EXPECT_EQ(answer_of(std::array{7, 0}, InfoValue::Size::padded).as<int>(), 7);
}

TEST(InfoValue, RefusesATypeOfAnotherSize) {
  const InfoValue answer = answer_of(std::uint64_t{1});
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"8 bytes", "of 4"}, [&] { answer.as<int>(); }));
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"8 bytes", "of 3"},
                     [&] { answer.as<std::vector<std::array<char, 3>>>(); }));
}

TEST(PropertyList, IsKeysAndValuesEndedByZero) {
  cl::QueueProperties queue;
  EXPECT_EQ(detail::TerminatedList(queue).data(), nullptr);
  queue.set<cl::QueueProperty::size>(1).set<cl::QueueProperty::size>(64);
  EXPECT_EQ(first_words(queue, 3), (std::vector<std::uint64_t>{0x1094, 64, 0}));

  const auto counts = cl::DevicePartitionProperties().set<cl::DevicePartitionProperty::by_counts>({3, 1});
  EXPECT_EQ(first_words(counts, 5), (std::vector<std::uint64_t>{0x1087, 3, 1, 0, 0}));
}

TEST(PackedArguments, AreCopiesThatStayInPlaceWhenMoved) {
  const Owned<cu::DevicePtr> memory(cu::DevicePtr{0x1000}, [](cu::DevicePtr) {});
  cu::PackedArguments first = cu::pack_arguments('x', std::array<double, 5>{0, 0, 0, 0, 2.5}, memory);
  void** pointers = first.data();
  const cu::PackedArguments second = std::move(first);

  ASSERT_EQ(second.size(), 3U);
  EXPECT_EQ(second.data(), pointers);
  EXPECT_EQ(*static_cast<char*>(pointers[0]), 'x');
  EXPECT_EQ(static_cast<double*>(pointers[1])[4], 2.5);
  EXPECT_EQ(*static_cast<std::uint64_t*>(pointers[2]), 0x1000U);
  EXPECT_EQ(cu::KernelArguments(cu::pack_arguments()).data(), nullptr);
}

TEST(LaunchAttribute, HoldsItsValueInTheFieldThatItsIdSelects) {
  const auto cluster = cu::launch_attribute<cu::LaunchAttributeId::cluster_dimension>({2, 3, 4});
  EXPECT_EQ(cluster.id, cu::LaunchAttributeId::cluster_dimension);
  EXPECT_EQ(cluster.value.cluster_dim.z, 4U);
  EXPECT_EQ(cu::launch_attribute<cu::LaunchAttributeId::cooperative>(true).value.cooperative, 1);
}

TEST(Callback, IsEmptyWhenMadeFromNothingCallable) {
  void (*null)() = nullptr;
  EXPECT_FALSE(Callback<void()>(null));
  EXPECT_FALSE(Callback<void()>(std::function<void()>()));
  EXPECT_EQ(Callback<int()>([only = std::make_unique<int>(4)] { return *only; })(), 4);
}

TEST(HeldCallback, IsDroppedIfTheDriverRefusesIt) {
  const auto calls = std::make_shared<int>();
  void* token = detail::HeldCallback(Callback<void()>([calls] { ++*calls; })).token();
  EXPECT_EQ(calls.use_count(), 1);
  detail::call_last<void()>(token);
  EXPECT_EQ(*calls, 0);
}

TEST(HeldCallback, RunsOnceEvenIfTheDriverCallsTwice) {
  const auto calls = std::make_shared<int>();
  detail::HeldCallback held(Callback<void()>([calls] { ++*calls; }));
  void* token = held.token();
  held.keep();
  detail::call_last<void()>(token);
  detail::call_last<void()>(token);
  EXPECT_EQ(*calls, 1);
  EXPECT_EQ(calls.use_count(), 1);
}

TEST(HeldCallback, SendsAnExceptionToTheHook) {
  const RecordedErrors errors;
  const detail::HeldCallback held(Callback<void()>([] { throw std::logic_error("oops"); }));
  detail::call_held<void()>(held.token());
  ASSERT_EQ(RecordedErrors::messages.size(), 1U);
  EXPECT_TRUE(holds(RecordedErrors::messages[0], {"callback", "oops"}));
}

TEST(EmptyAnswers, DoNotHideAMissingLibrary) {
  if (cl::available()) GTEST_SKIP() << "it needs YOKE_OPENCL_LIBRARY to name no file";
  EXPECT_TRUE(throws(ErrorKind::unavailable, {"clGetPlatformIDs", "no-such-library"},
                     [] { cl::get_platform_ids(); }));
}

TEST(SharedCounts, AreCheckedBeforeTheDriverIsCalled) {
  const std::vector<cu::GraphNode> two(2);
  const std::vector<cu::GraphNode> three(3);
  EXPECT_TRUE(throws(ErrorKind::invalid_argument,
                     {"cuGraphAddDependencies", "to has length 3", "from has length 2"},
                     [&] { cu::graph_add_dependencies(nullptr, two, three); }));
  EXPECT_TRUE(
      throws(ErrorKind::invalid_argument, {"clEnqueueNDRangeKernel", "local_work_size has length 1"}, [] {
        cl::enqueue_nd_range_kernel(nullptr, nullptr, {}, {8, 8}, {4});
      }));
}

}  // namespace
}  // namespace yoke::test
