#include "fixture.hpp"

namespace yoke::test {
namespace {

using Ownership = OpenCL;

/// The driver's own count follows each retain, release and destruction.
template <class Handle>
void expect_counted(const Owned<Handle>& object, Owned<Handle> (*retain)(Handle),
                    void (*release)(Unowned<Handle>), std::uint32_t (*count)(Handle)) {
  const std::uint32_t start = count(object);
  Owned<Handle> second = retain(object);
  EXPECT_EQ(second.get(), object.get());
  {
    const Owned<Handle> third = retain(object);
    EXPECT_EQ(count(object), start + 2);
  }
  EXPECT_EQ(count(object), start + 1);
  release(second.release());
  EXPECT_EQ(count(object), start);
}

TEST_F(Ownership, OfAContext) {
  expect_counted(cl::create_context({}, device), cl::retain_context, cl::release_context,
                 cl::get_context_info<cl::ContextInfo::reference_count>);
}

TEST_F(Ownership, OfAQueue) {
  expect_counted(queue, cl::retain_command_queue, cl::release_command_queue,
                 cl::get_command_queue_info<cl::CommandQueueInfo::reference_count>);
}

TEST_F(Ownership, OfABuffer) {
  expect_counted(cl::create_buffer(context, read_write, 16), cl::retain_mem_object, cl::release_mem_object,
                 cl::get_mem_object_info<cl::MemInfo::reference_count>);
}

TEST_F(Ownership, OfASampler) {
  expect_counted(cl::create_sampler(context, false, cl::AddressingMode::none, cl::FilterMode::nearest),
                 cl::retain_sampler, cl::release_sampler,
                 cl::get_sampler_info<cl::SamplerInfo::reference_count>);
}

TEST_F(Ownership, OfAProgram) {
  expect_counted(cl::create_program_with_source(context, source), cl::retain_program, cl::release_program,
                 cl::get_program_info<cl::ProgramInfo::reference_count>);
}

TEST_F(Ownership, OfAKernel) {
  expect_counted(kernel("twice"), cl::retain_kernel, cl::release_kernel,
                 cl::get_kernel_info<cl::KernelInfo::reference_count>);
}

TEST_F(Ownership, OfAnEvent) {
  const Owned<cl::Event> event = cl::create_user_event(context);
  expect_counted(event, cl::retain_event, cl::release_event,
                 cl::get_event_info<cl::EventInfo::reference_count>);
  cl::set_user_event_status(event, cl::ExecutionStatus::complete);
}

}  // namespace
}  // namespace yoke::test
