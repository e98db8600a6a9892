#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/graph/command_list.hpp"
#include "runtime/graph/upload_arena.hpp"

namespace yoke::detail {

/// A batch's small uploads. All their bytes reach the device in one transfer, and then one kernel puts each
/// run of them in place, at its turn among the batch's other commands.
class MergedUploads {
 public:
  explicit MergedUploads(QueueState& queue);

  [[nodiscard]] std::size_t size() const noexcept { return uploads_.size(); }

  /// Reads the copy's source and gives true, if the copy is one that can be merged.
  bool add(const Copy& copy);

  /// Plans the runs among `commands` and enqueues the transfer.
  void send(const std::vector<Command>& commands);
  /// Enqueues the next of those runs.
  void place(const UploadRun& run);
  /// Leaves its memory, and its size, to the queue's next batch.
  void finish();

 private:
  struct Upload {
    Allocation* to;
    std::uintptr_t handle;
    std::size_t to_offset;
    std::uint32_t from_offset;
    std::uint32_t bytes;
  };

  /// Uploads that one kernel does at once; with no table, uploads that are copied one by one, in order.
  struct Wave {
    std::size_t begin;
    std::size_t end;
    std::optional<std::size_t> table_offset;
  };

  struct Spare {
    explicit Spare(QueueState& /*queue*/) {}
    std::vector<Upload> uploads;
  };

  void plan(std::size_t begin, std::size_t end);
  [[nodiscard]] bool seen_to_be_disjoint(std::span<const Upload> uploads) const;
  static bool sort_if_disjoint(std::span<Upload> uploads);
  void add_wave(std::size_t begin, std::size_t end);
  void copy_one_by_one(const Wave& wave);

  QueueState& queue_;
  UploadArena arena_;
  std::vector<Upload> uploads_;
  std::vector<Wave> waves_;
  std::size_t next_wave_ = 0;
  bool flat_addresses_ = false;
  std::optional<SharedRegion> on_device_;
};

}  // namespace yoke::detail
