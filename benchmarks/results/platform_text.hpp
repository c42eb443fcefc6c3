#pragma once

#include <string>

#include "rafter/benchmarks/core/grouping.hpp"

namespace rafter {

/// Two lines: the device, and the roofs that cases are held against.
std::string platform_summary(const platform& p);

/// How a platform's bandwidth compares with the published figure. Empty for a chip that the
/// catalogue lacks.
std::string against_published(const platform& on, const case_group& cases);

/// The build, and each platform's topology and every roof.
std::string machine_text(const run_result& run);

}  // namespace rafter
