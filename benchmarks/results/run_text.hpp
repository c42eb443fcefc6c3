#pragma once

#include <string>

#include "rafter/benchmarks/core/grouping.hpp"
#include "rafter/benchmarks/core/result.hpp"

namespace rafter {

/// For each platform, its cases in tables by family, and then the summary.
std::string run_text(const run_result& run);

/// A line for each case, with its median figures. The columns never vary.
std::string run_csv(const run_result& run);

/// A line for each roof.
std::string roofs_csv(const run_result& run);

/// Two lines: the device, and the roofs that cases are held against.
std::string platform_summary(const platform& p);

/// How a platform's bandwidth compares with the published figure. Empty for a chip that the
/// catalogue lacks.
std::string against_published(const platform& on, const case_group& cases);

/// The build, and each platform's topology and every roof.
std::string machine_text(const run_result& run);

}  // namespace rafter
