#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/annotations.hpp"

namespace yoke::gen {

/// `name`, with an underscore added if it is a keyword or a macro of a well-known header.
std::string escape_name(std::string name);

/// The naming rule, with one library's prefixes and word table (its [names] annotations).
class Naming {
 public:
  Naming() = default;
  explicit Naming(Note names);

  /// "cuMemcpyHtoDAsync" gives "memcpy_htod_async".
  std::string function(std::string_view c_name) const;
  /// "CUDA_MEMCPY3D_PEER" gives "Memcpy3DPeer".
  std::string type(std::string_view c_name) const;
  /// A field or parameter: "hStream" gives "stream".
  std::string variable(std::string_view c_name) const;
  /// "CU_TARGET_COMPUTE_90" less "CU_TARGET_COMPUTE_" gives "compute_90".
  std::string enumerator(std::string_view c_name, std::string_view prefix) const;
  /// A free constant: "CU_STREAM_LEGACY" gives "stream_legacy".
  std::string constant(std::string_view c_name) const;
  /// "mem_alloc" gives "MemAlloc".
  std::string camel(std::string_view name) const;

 private:
  std::vector<std::string> words(std::string_view text) const;
  std::string_view strip_prefix(std::string_view c_name) const;

  std::vector<std::string> prefixes_;
  std::vector<std::string> type_suffixes_;
  std::vector<std::string> hungarian_;
  std::vector<std::string> atoms_;
  std::vector<std::pair<std::string, std::string>> splits_;
};

}  // namespace yoke::gen
