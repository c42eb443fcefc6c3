#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "rafter/benchmarks/core/tuning_file.hpp"
#include "rafter/model/strategy.hpp"

namespace rafter {

/// A case, as a search sees it.
struct search_subject {
  std::function<double(const tuning_values&)> time;  ///< One sample, in seconds a call.
  std::function<std::optional<std::string>(const tuning_values&)> verify;
  std::function<double()> seconds_left;
  /// Called between samples, with the record up to date. False ends the search without a winner.
  std::function<bool()> proceed;
};

/// Adds trials to `record`, skipping those that it has, and then names its winner.
/// docs/tuning.md says how it withstands noise.
void search(tuned_case& record, const std::vector<tuning_values>& candidates, strategy_kind kind,
            uint64_t seed, const search_subject& subject);

}  // namespace rafter
