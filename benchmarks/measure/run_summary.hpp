#pragma once

#include <string>
#include <vector>

#include "rafter/benchmarks/core/ranking.hpp"

namespace rafter {

/// For each problem that one back end solved in several ways, the fastest and what the others cost.
std::string variants_summary(const std::vector<ranking>& problems);

/// The one layout to use for those problems, or "" if none ran in several.
std::string layout_advice(const std::vector<ranking>& problems);

/// "1.43x slower (±0.05)", or "within noise".
std::string cost_phrase(const cost& c);

}  // namespace rafter
