#pragma once

#include <string>
#include <vector>

#include "rafter/benchmarks/core/ranking.hpp"

namespace rafter {

/// For each problem that one back end solved in several ways, the fastest and what the others cost,
/// and what a halo or a pad costs.
std::string variants_summary(const std::vector<ranking>& problems);

/// The one layout to use for those problems, or "" if none ran in several.
std::string layout_advice(const std::vector<ranking>& problems);

/// Those of a problem's cases that have its smallest halo and pad. Neither is a choice, so variants
/// compare only where they are equal.
ranking in_easiest_conditions(ranking problem);

}  // namespace rafter
