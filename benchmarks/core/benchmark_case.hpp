#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rafter/benchmarks/core/result.hpp"
#include "rafter/benchmarks/core/variant.hpp"

namespace rafter {

/// A variant with a value on every axis. It is the same on every machine, and allocates nothing.
struct benchmark_case {
  const variant* source = nullptr;
  std::string name;
  std::vector<axis> axes;
  /// The variant's outline with the fields, blocks and pad, and the shape if the user gave one.
  problem outline;
  std::optional<int64_t> size;
  tuning_values settings;  ///< Parameters that the user has set.
  bool by_rules = false;   ///< Whether the size rules of the procurement suite apply.
  kernel_wording wording;
};

}  // namespace rafter
