#pragma once

#include <vector>

#include "rafter/benchmarks/regress/benchmark_file.hpp"
#include "rafter/benchmarks/regress/comparison.hpp"

namespace rafter {

using entry_runs = std::vector<const run_entry*>;

/// Each side oldest first.
struct case_runs {
  entry_runs base, next;
};

/// The cases that the new side has, or that the base had lately. They point into the runs.
std::vector<case_runs> match_runs(const std::vector<benchmark_run>& base,
                                  const std::vector<benchmark_run>& next);

/// Gives a case that can have no ratio its verdict and returns true. Otherwise it leaves in `runs`
/// those that can be compared.
bool settle_without_ratio(compared_case& c, case_runs& runs, bool any_machine);

/// Moves the latest run out of a history: its last files, as far as they have no case in common.
std::vector<benchmark_run> take_latest_run(std::vector<benchmark_run>& history);

/// How a case's time changed between stored runs.
struct run_change {
  interval ratio;
  double roof_ratio = 1;  ///< Of the memory bandwidth beside it, which widens the interval.
  /// If the ratio is that of a creep: the run at which it is taken to begin.
  const run_entry* creep_start = nullptr;
};

/// For each case, which has runs on both sides. The intervals hold together. docs/compare.md says
/// where they come from.
std::vector<run_change> changes_between_runs(const std::vector<const case_runs*>& cases,
                                             double threshold);

/// Judges stored runs, each side oldest first. The base may be empty.
comparison compare_runs(const std::vector<benchmark_run>& base,
                        const std::vector<benchmark_run>& next, double threshold,
                        bool any_machine = false);

}  // namespace rafter
