#pragma once

#include <functional>
#include <string>
#include <vector>

#include "rafter/benchmarks/core/result.hpp"

namespace rafter {

struct sample {
  double seconds = 0;
  counters values;
  counters amounts;  ///< What one call does. Each becomes a rate under the same name.
  std::vector<double> rank_seconds;
  std::string error;
};

/// Has Google Benchmark take one sample, with manual time, and derive its rates. Its own
/// repetitions run back to back or at random, and cases must take turns.
repetition take_sample(const std::string& name, const std::function<sample()>& take);

/// A run as the library's own console table, or as its CSV.
std::string library_report(const run_result& run, bool csv);

}  // namespace rafter
