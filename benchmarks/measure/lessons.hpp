#pragma once

#include <string>

#include "rafter/benchmarks/core/grouping.hpp"

namespace rafter {

/// For each problem that was solved in several ways on one platform: the best way, and what the
/// others cost. Differences that noise or drift could explain are called level.
std::string lessons(const case_group& cases);

}  // namespace rafter
