#pragma once

#include <string>

#include "rafter/benchmarks/core/result.hpp"

namespace rafter {

/// Two lines: the device, and the roofs that cases are held against.
std::string platform_summary(const platform& p);

/// The build, and each platform's topology and every roof.
std::string machine_text(const run_result& run);

}  // namespace rafter
