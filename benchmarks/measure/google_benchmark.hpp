#pragma once

#include "rafter/benchmarks/core/result.hpp"

namespace rafter {

/// Hands a run's samples to Google Benchmark, and returns its console table or its CSV. It cannot
/// take them itself: its repetitions run back to back or at random, and cases must take turns.
std::string google_benchmark_report(const run_result& run, bool csv);

}  // namespace rafter
