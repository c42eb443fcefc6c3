#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "rafter/benchmarks/core/build_info.hpp"
#include "rafter/benchmarks/core/variant.hpp"

namespace rafter {

class runtime;
struct start_options;

/// The text that the user typed for each axis, by the axis's name.
using axis_options = std::map<std::string, std::string, std::less<>>;

/// A part of what `run` runs when no family is named.
struct suite_entry {
  std::string word;  ///< FAMILY or FAMILY/KERNEL
  axis_options axes;
};

/// All that a program can run. Making one starts nothing and touches no device.
struct catalogue {
  std::vector<variant> variants;
  std::vector<suite_entry> suite;     ///< If empty, everything runs.
  std::vector<std::string> backends;  ///< The first is the default.
  build_info build;
  std::function<std::unique_ptr<runtime>(const start_options&)> start;
  std::map<std::string, std::string> absent;  ///< Families that this build lacks, with the reason.
  std::map<std::string, kernel_wording> wording;  ///< By FAMILY/KERNEL.

  /// Set by a family that takes matrices.
  sparse_matrix (*read_matrix)(const std::string& path, int64_t memory_bytes) = nullptr;

  kernel_wording& wording_of(std::string_view family, std::string_view kernel) {
    return wording[std::string(family).append("/").append(kernel)];
  }
};

}  // namespace rafter
