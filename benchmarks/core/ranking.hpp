#pragma once

#include <string>
#include <vector>

#include "rafter/benchmarks/core/grouping.hpp"

namespace rafter {

/// "fields/add3, 3 fields, f32". The cases of one problem take turns, and their times compare.
std::string problem_name(const std::string& kernel, const std::vector<axis>& axes);

struct cost {
  double factor = 1;  ///< One time over another, for the same work.
  // As fractions of the factor: what this run's samples leave open, and how far another run may
  // differ.
  double noise = 0;
  double uncertainty = 0;

  bool within_noise() const { return factor < 1 + noise; }
};

/// The cases that solved one problem on one back end, fastest first.
struct ranking {
  std::string problem;
  case_group cases;
  double roof_range = 0;  ///< How far the memory roof moved in the whole run, as a logarithm.

  const case_result& fastest() const { return *cases.front(); }
  cost cost_over(const case_result& c, const case_result& other) const;
};

/// Points into `run`. Failed cases are left out.
std::vector<ranking> rank_variants(const run_result& run);

}  // namespace rafter
