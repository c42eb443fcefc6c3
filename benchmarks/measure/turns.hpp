#pragma once

#include <string>
#include <vector>

#include "rafter/benchmarks/core/benchmark_case.hpp"

namespace rafter {

struct planned_case {
  const benchmark_case* source;
  problem task;
  size_t place = 0;  ///< In the selection.

  /// Equal for the cases of a problem that can run on the same arrays.
  std::string storage() const;
};

/// Cases that are in memory together, and take turns.
struct turn_group {
  std::vector<const planned_case*> cases;
  /// Whether the first of them was timed in the problem's first group, and is here as a control.
  bool repeats_first = false;
  /// Whether it could share memory with no case of the problem's first group.
  bool apart = false;
};

/// Sorts cases by problem, and splits those that need more than `budget` bytes together.
std::vector<turn_group> group_for_turns(const std::vector<planned_case>& cases, int64_t budget);

}  // namespace rafter
