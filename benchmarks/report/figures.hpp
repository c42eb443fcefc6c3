#pragma once

#include <vector>

#include "rafter/benchmarks/report/findings.hpp"
#include "rafter/benchmarks/support/chart.hpp"

namespace rafter {

/// For the most portable variants: the efficiency on each platform, best first, and the portability
/// over so many.
chart cascade_chart(const problem_findings& problem);

/// The machines' roofs together, and then each of the first few with its cases.
std::vector<chart> roofline_charts(const study& all);

/// Bandwidth against the halo, the pad or the size, wherever a file has at least three of them.
std::vector<chart> sweep_charts(const study& all);

}  // namespace rafter
