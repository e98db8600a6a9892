#pragma once

#include <functional>

#include "npy/header.hpp"

namespace yoke::cli::npy {

/// Receives whole elements, and their offset in bytes from the array's start.
using Sink = std::function<void(std::uint64_t offset, std::span<const std::byte> piece)>;

/// Above the size from which allocators return freed memory to the system at once.
inline constexpr std::size_t default_piece_bytes = std::size_t{64} << 20;

/// Passes the array to `sink` from first to last, in C order and the host's byte order, in pieces of about
/// `piece_bytes`. A C-order file needs memory for one piece. A Fortran-order one needs the array's size,
/// and gives each piece back once the sink has it, so that the two never hold much more than one copy.
void read_data(std::istream& file, const Header& header, const Sink& sink,
               std::size_t piece_bytes = default_piece_bytes);

}  // namespace yoke::cli::npy
