#pragma once

#include <string>

#include "rafter/benchmarks/core/result.hpp"

namespace rafter {

/// Format 1: Google Benchmark's JSON with rafter's fields added. docs/results.md describes it.
std::string to_json(const run_result& run);

}  // namespace rafter
