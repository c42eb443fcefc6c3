#pragma once

#include <string>
#include <vector>

#include "rafter/benchmarks/core/grouping.hpp"

namespace rafter {

/// "fields/add3, 3 fields, f32". The cases of one problem take turns, and their times compare.
std::string problem_name(const std::string& kernel, const std::vector<axis>& axes);

/// The cases that solved one problem on one back end, fastest first.
struct ranking {
  std::string problem;
  case_group cases;

  const case_result& fastest() const { return *cases.front(); }
};

/// Points into `run`. Failed cases are left out.
std::vector<ranking> rank_variants(const run_result& run);

struct cost {
  double factor = 1;       ///< One time over another, for the same work.
  double uncertainty = 0;  ///< As a fraction of the factor.

  bool within_noise() const { return factor < 1 + uncertainty; }
};

cost cost_over(const case_result& c, const case_result& other);

}  // namespace rafter
