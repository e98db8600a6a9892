#pragma once

#include <string>

#include <yoke/cu/values.hpp>
#include <yoke/property_list.hpp>

namespace yoke::cu {

/// Options for the driver's compiler and linker: `JitOptions().set<JitOption::max_registers>(32)`.
/// yoke supplies the log buffers; a failure's Error carries the error log.
using JitOptions = PropertyList<JitOption>;
using LibraryOptions = PropertyList<LibraryOption>;

/// What the driver's compiler or linker had to say. Each log is cut at 64 KiB.
struct JitReport {
  std::string info_log;
  std::string error_log;
  float wall_time_ms = 0;
  unsigned threads_per_block = 0;  ///< What the compiler aimed at, if the option of that name was set.
};

}  // namespace yoke::cu
