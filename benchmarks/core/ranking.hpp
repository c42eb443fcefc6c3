#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rafter/benchmarks/core/factor.hpp"
#include "rafter/benchmarks/core/grouping.hpp"

namespace rafter {

/// "fields/add3, 3 fields, f32". The cases of one problem take turns, and their times compare.
std::string problem_name(const std::string& kernel, const std::vector<axis>& axes);

/// The memory roof beside each sample of these cases.
std::vector<double> roofs_beside(const case_group& cases);
/// How far the memory roof moved beside these cases, as a logarithm.
double roof_range_of(const case_group& cases);

/// The relative standard error that a case brings to a factor: what its samples leave open, and how
/// far another run may differ.
double factor_error(const case_result& c, double roof_range);

/// A result in some layout.
struct layout_rate {
  std::string trial;  ///< One problem on one machine. Only the rates of one trial compare.
  std::string layout, storage;
  double rate = 0;   ///< Above 0. Higher is better.
  double error = 0;  ///< As factor_error gives it.
};
using layout_rates = std::vector<layout_rate>;

struct ranked_layout {
  std::string name;
  size_t trials = 0;
  /// Its time over the first layout's. Empty if no trial has both.
  std::optional<factor> cost;
};

/// Of a layout's efficiencies over the trials. The harmonic one is performance portability.
enum class layout_mean { geometric, harmonic };

/// Best first, for `run` and `report` alike. Each layout counts at its fastest result in a trial.
/// One that is missing from a trial cannot be the one for all, and comes after those that are not.
std::vector<ranked_layout> rank_layouts(const layout_rates& rates,
                                        layout_mean mean = layout_mean::geometric);
/// Empty if it has none, or is not among them.
std::optional<factor> cost_of(const std::string& layout, const std::vector<ranked_layout>& ranked);
/// Without the trials that have only one layout.
layout_rates where_layouts_compete(layout_rates rates);
/// "field_inner (AoSoA or SoA)": one title, however many ways its problems store it.
std::string title_of(const std::string& layout, const layout_rates& among);

/// The cases that solved one problem on one back end, fastest first.
struct ranking {
  std::string problem;
  case_group cases;
  double roof_range = 0;  ///< Of the whole run.

  const case_result& fastest() const { return *cases.front(); }
  factor cost_over(const case_result& c, const case_result& other) const;
  layout_rate rate_of(const case_result& c) const;
};

/// Points into `run`. Failed cases are left out.
std::vector<ranking> rank_variants(const run_result& run);

}  // namespace rafter
