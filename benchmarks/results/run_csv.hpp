#pragma once

#include <string>

#include "rafter/benchmarks/core/result.hpp"

namespace rafter {

/// A line for each case, with its median figures. The columns never vary.
std::string run_csv(const run_result& run);

/// A line for each roof.
std::string roofs_csv(const run_result& run);

}  // namespace rafter
