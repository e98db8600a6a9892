#include "runtime/transfer/pipeline.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <exception>
#include <optional>
#include <thread>

#include <yoke/error.hpp>

#include "core/open_file.hpp"
#include "runtime/transfer/parts.hpp"

namespace yoke::detail::transfer {
namespace {

class Pipeline {
 public:
  Pipeline(backend::Stream& stream, const Copy& copy, std::size_t at, const Plan& plan, Job& job,
           std::byte* ring)
      : stream_(stream),
        copy_(copy),
        start_(at),
        plan_(plan),
        job_(job),
        ring_(ring),
        up_(copy.from.place == Place::host),
        pieces_((copy.box.size_bytes() - at + plan.piece_bytes - 1) / plan.piece_bytes) {}

  TurnResult run() {
    const auto move = [this](std::size_t piece) { move_piece(piece); };
    const Job::Task task = move;
    job_.start(task, plan_.helpers);
    try {
      while ((up_ ? issued_ : job_.finished()) < pieces_) step();
    } catch (...) {
      abandon();
      throw;
    }
    return {std::min(start_ + pieces_ * plan_.piece_bytes, copy_.box.size_bytes()),
            chunks_.empty() ? nullptr : std::move(chunks_.back().event)};
  }

 private:
  struct Chunk {
    std::size_t end;
    std::unique_ptr<backend::Event> event;
  };

  // Calls `move` with the copies between `side` and the ring that make up a run of pieces.
  void for_each_copy(const Side& side, std::size_t first, std::size_t count, bool into_ring,
                     FunctionRef<void(const Copy&)> move) const {
    const Box whole = side.has_no_gaps(copy_.box) ? Box{copy_.box.size_bytes()} : copy_.box;
    const std::size_t begin = start_ + first * plan_.piece_bytes;
    std::byte* const slot = ring_ + first % plan_.lap_pieces * plan_.piece_bytes;
    for_each_part(whole, begin, std::min(begin + count * plan_.piece_bytes, whole.size_bytes()),
                  [&](const Box& box, std::size_t at) {
                    const Side ring = Side::on_host(slot + (at - begin), Place::pinned).packed(box);
                    const Side other = side_of_part(side, whole, box, at);
                    move(into_ring ? Copy{other, ring, box} : Copy{ring, other, box});
                  });
  }

  // Any thread of the crew calls it.
  void move_piece(std::size_t piece) noexcept {
    const bool last = start_ + (piece + plan_.demoted_pieces) * plan_.piece_bytes >= copy_.box.size_bytes();
    for_each_copy(up_ ? copy_.from : copy_.to, piece, 1, up_, [&](const Copy& part) {
      if (part.from.file == nullptr) return copy_on_host(part, last ? Stores::demoted : plan_.stores);
      try {
        part.from.file->read_at(part.from.offset_bytes, {part.to.host, part.box.width_bytes});
      } catch (...) {
        if (!failed_.exchange(true)) failure_ = std::current_exception();
      }
    });
  }

  void step() {
    std::size_t allowed = up_ ? std::min(pieces_, retired_ + plan_.lap_pieces) : retired_;
    // A turn has to finish what it has released, and a disk may be slow.
    if (copy_.from.file != nullptr)
      allowed = std::min(allowed, job_.finished() + 3 * (std::size_t{plan_.helpers} + 1));
    job_.release(allowed);
    if (issue() || retire() || job_.help()) {
      if (const std::size_t begun = up_ ? job_.released() : issued_; begun < pieces_ && job_.should_end())
        pieces_ = begun;
    } else if (!job_.drained()) {
      std::this_thread::yield();
    } else if (!chunks_.empty() && next_chunk_pieces() == 0) {
      chunks_.front().event->sync();
    }
  }

  // Large chunks use the bus best, but a small one is better than an idle device. A download's chunks also
  // grow from its start and shrink towards its end, so that the threads start early and have little left.
  std::size_t next_chunk_pieces() {
    const std::size_t left = pieces_ - issued_;
    std::size_t wanted =
        std::min({plan_.max_chunk_pieces, left, plan_.lap_pieces - issued_ % plan_.lap_pieces});
    if (!up_) wanted = std::min(wanted, std::max(plan_.min_chunk_pieces, std::min(issued_, left / 2)));
    const std::size_t ready = job_.finished() + (up_ ? 0 : plan_.lap_pieces) - issued_;
    if (ready >= wanted) return wanted;
    return chunks_.empty() || (chunks_.size() == 1 && ready >= plan_.min_chunk_pieces) ? ready : 0;
  }

  bool issue() {
    const std::size_t count = next_chunk_pieces();
    if (count == 0) return false;
    // Asked after the pieces were seen to be done, so that none which failed reaches the device.
    if (failed_) {
      job_.finish();
      std::rethrow_exception(failure_);
    }
    std::optional<Copy> last;
    for_each_copy(up_ ? copy_.to : copy_.from, issued_, count, !up_, [&](const Copy& part) {
      if (last) stream_.copy(*last);
      last = part;
    });
    issued_ += count;
    chunks_.push_back({issued_, stream_.copy_and_record(last.value())});
    return true;
  }

  bool retire() {
    if (chunks_.empty() || !chunks_.front().event->done()) return false;
    retired_ = chunks_.front().end;
    chunks_.pop_front();
    return true;
  }

  // Leaves the ring and the caller's memory untouched from here on.
  void abandon() noexcept {
    job_.finish();
    try {
      stream_.sync();
    } catch (const Error&) {
      return;  // The first error is the one to report.
    }
  }

  backend::Stream& stream_;
  const Copy& copy_;
  std::size_t start_;
  const Plan& plan_;
  Job& job_;
  std::byte* ring_;
  bool up_;
  std::size_t pieces_;
  std::size_t issued_ = 0;
  std::size_t retired_ = 0;
  std::deque<Chunk> chunks_;
  std::atomic<bool> failed_{false};
  std::exception_ptr failure_;
};

}  // namespace

TurnResult run_turn(backend::Stream& stream, const Copy& copy, std::size_t at, const Plan& plan, Job& job,
                    std::byte* lap) {
  return Pipeline(stream, copy, at, plan, job, lap).run();
}

}  // namespace yoke::detail::transfer
