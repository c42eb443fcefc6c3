#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "rafter/benchmarks/core/benchmark_case.hpp"
#include "rafter/benchmarks/core/tuning_file.hpp"
#include "rafter/benchmarks/measure/devices.hpp"
#include "rafter/benchmarks/support/output.hpp"
#include "rafter/model/space/search_space.hpp"
#include "rafter/model/strategy.hpp"

namespace rafter {

struct tune_options {
  double budget_seconds = 30;  ///< For all the cases together.
  strategy_kind kind = strategy_kind::learn;
  uint64_t seed = 1;
  std::optional<space_definition> narrower;
  /// Told the seconds spent and the search under way, between samples.
  std::function<void(double, const tuned_case&)> progress;
};

/// Appends each case's search to `searched` as it begins, so that it can be saved at any time.
/// A search that is among the `earlier` ones resumes.
void tune_cases(const devices& on, const std::vector<benchmark_case>& cases,
                const tune_options& options, const std::vector<tuned_case>& earlier,
                std::vector<tuned_case>& searched);

output tuning_output(const std::vector<tuned_case>& cases);

/// Gives `task` the parameters of the winner that suits it best, as far as this machine's traversal
/// can take them and the user has not set them. Returns whether there is such a winner.
bool apply_winner(const std::vector<tuned_case>& records, const std::string& file,
                  const std::function<void(const std::string&)>& warn, const benchmark_case& c,
                  const platform& on, problem& task);

}  // namespace rafter
