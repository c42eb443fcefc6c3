#pragma once

#include <string>

#include "rafter/benchmarks/core/grouping.hpp"

namespace rafter {

/// Each case's slowest, median and fastest rank, and the slow ranks by name. Its length does not
/// grow with the ranks. Empty without a launcher.
std::string ranks_text(const case_group& cases, const platform& on);

/// The same for the ranks' memory roofs.
std::string rank_roofs_text(const platform& on);

/// The least, the median and the greatest, in GB/s.
std::vector<std::string> extremes(const std::vector<double>& rates);

}  // namespace rafter
