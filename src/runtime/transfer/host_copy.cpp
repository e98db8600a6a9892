#include "runtime/transfer/host_copy.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

#if defined(__x86_64__) && defined(__GNUC__)
#define YOKE_X86_STREAMING
#include <immintrin.h>
#endif

namespace yoke::detail::transfer {
namespace {

using RowCopier = void (*)(std::byte* to, const std::byte* from, std::size_t bytes);

// Below this, the partial cache lines at a row's ends cost more than streaming saves.
constexpr std::size_t min_streamed_bytes = 2048;
// No hardware prefetcher follows short rows from page to page.
constexpr std::size_t rows_ahead = 12;

void copy_row_portably(std::byte* to, const std::byte* from, std::size_t bytes) {
  std::memcpy(to, from, bytes);
}

#ifdef YOKE_X86_STREAMING

constexpr std::size_t line_bytes = 64;

__attribute__((target("avx2"), always_inline)) inline void stream_line(std::byte* to, const std::byte* from) {
  const auto* source = reinterpret_cast<const __m256i*>(from);
  auto* target = reinterpret_cast<__m256i*>(to);
  _mm256_stream_si256(target, _mm256_loadu_si256(source));
  _mm256_stream_si256(target + 1, _mm256_loadu_si256(source + 1));
}

// One core's rate is bound by its reads in flight. Walking four pages at once, while fetching the next four,
// keeps the most of them going.
__attribute__((target("avx2"))) void stream_row_avx2(std::byte* to, const std::byte* from,
                                                     std::size_t bytes) {
  constexpr std::size_t page = 4096;
  constexpr std::size_t stripe = 4 * page;
  std::size_t done = -reinterpret_cast<std::uintptr_t>(to) % line_bytes;
  std::memcpy(to, from, done);
  for (; bytes - done >= stripe; done += stripe) {
    const std::size_t ahead = bytes - done >= 2 * stripe ? stripe : 0;
    for (std::size_t column = done; column < done + page; column += 2 * line_bytes) {
      for (std::size_t at = column; at < column + stripe; at += page) {
        __builtin_prefetch(from + at + ahead, 0, 2);
        __builtin_prefetch(from + at + ahead + line_bytes, 0, 2);
        stream_line(to + at, from + at);
        stream_line(to + at + line_bytes, from + at + line_bytes);
      }
    }
  }
  for (; bytes - done >= line_bytes; done += line_bytes) stream_line(to + done, from + done);
  std::memcpy(to + done, from + done, bytes - done);
}

// A processor without CLDEMOTE takes it as an instruction that does nothing.
__attribute__((target("cldemote"))) void copy_row_and_demote(std::byte* to, const std::byte* from,
                                                             std::size_t bytes) {
  constexpr std::size_t run_bytes = 16 << 10;
  for (std::size_t done = 0; done < bytes; done += run_bytes) {
    const std::size_t count = std::min(run_bytes, bytes - done);
    std::memcpy(to + done, from + done, count);
    for (std::size_t at = done; at < done + count; at += line_bytes) _cldemote(to + at);
  }
}

RowCopier copier_for(Stores stores) {
  if (stores == Stores::demoted) return copy_row_and_demote;
  return stores == Stores::streaming && __builtin_cpu_supports("avx2") ? stream_row_avx2 : copy_row_portably;
}

// Streaming stores are not ordered with the store that announces them.
void drain_streaming_stores() { _mm_sfence(); }

#else

RowCopier copier_for(Stores /*stores*/) { return copy_row_portably; }
void drain_streaming_stores() {}

#endif

void prefetch_row([[maybe_unused]] const std::byte* to, [[maybe_unused]] const std::byte* from,
                  [[maybe_unused]] std::size_t bytes) {
#ifdef __GNUC__
  for (const std::size_t at : {std::size_t{0}, bytes - 1}) {
    __builtin_prefetch(from + at, 0, 2);
    __builtin_prefetch(to + at, 1, 2);
  }
#endif
}

}  // namespace

void copy_on_host(const Copy& copy, Stores stores) noexcept {
  const Box& box = copy.box;
  const bool narrow = box.width_bytes < min_streamed_bytes;
  const RowCopier copy_row = narrow ? copy_row_portably : copier_for(stores);
  const std::size_t to_pitch = copy.to.row_pitch_bytes;
  const std::size_t from_pitch = copy.from.row_pitch_bytes;
  for (std::size_t slice = 0; slice < box.slices; ++slice) {
    std::byte* const to = copy.to.at(slice, 0).host;
    const std::byte* const from = copy.from.at(slice, 0).host;
    for (std::size_t row = 0; row < box.rows; ++row) {
      if (const std::size_t later = row + rows_ahead; narrow && later < box.rows) {
        prefetch_row(to + later * to_pitch, from + later * from_pitch, box.width_bytes);
      }
      copy_row(to + row * to_pitch, from + row * from_pitch, box.width_bytes);
    }
  }
  if (stores == Stores::streaming && !narrow) drain_streaming_stores();
}

void relax() noexcept {
#if defined(YOKE_X86_STREAMING)
  _mm_pause();
#elif defined(__aarch64__) && defined(__GNUC__)
  __asm__ volatile("yield");
#endif
}

}  // namespace yoke::detail::transfer
