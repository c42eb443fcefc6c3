#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "rafter/benchmarks/core/backend.hpp"
#include "rafter/benchmarks/core/benchmark_case.hpp"
#include "rafter/benchmarks/core/catalogue.hpp"
#include "rafter/benchmarks/core/result.hpp"
#include "rafter/benchmarks/measure/sampling.hpp"
#include "rafter/benchmarks/ranks/ranks.hpp"
#include "rafter/model/machine_sheet.hpp"

namespace rafter {

struct measure_options {
  start_options start;
  std::vector<std::string> backends;            ///< In the order in which they run.
  std::optional<double> peak_bytes_per_second;  ///< Of the first back end.
  std::optional<machine_sheet> sheet;  ///< Else its peak, of the first back end of its kind.
  sampling_plan sampling;
  /// Applies a stored tuning to a planned case, and returns whether there was one.
  std::function<bool(const benchmark_case&, const platform&, problem&)> retune;
  std::string tuned_from;  ///< The file of those tunings.
  /// Told the number of finished cases, and what comes next.
  std::function<void(size_t, const std::string&)> progress = [](size_t, const std::string&) {};
};

/// Starts Kokkos, measures each back end's roofs, then verifies and times its cases. A failure
/// stays inside its case. After an interrupt the result is partial. Throws input_error, before it
/// allocates anything, if a case cannot fit.
run_result measure(const catalogue& from, const std::vector<benchmark_case>& cases,
                   const measure_options& options, const ranks& world);

/// Hands a run's samples to Google Benchmark, and returns its console table or its CSV. It cannot
/// take them itself: its repetitions run back to back or at random, and cases must take turns.
std::string google_benchmark_report(const run_result& run, bool csv);

}  // namespace rafter
