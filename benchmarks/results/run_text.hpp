#pragma once

#include <string>

#include "rafter/benchmarks/core/result.hpp"

namespace rafter {

/// For each platform, its cases in tables by family, and then the summary.
std::string run_text(const run_result& run);

}  // namespace rafter
