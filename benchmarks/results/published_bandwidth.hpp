#pragma once

#include "rafter/benchmarks/core/grouping.hpp"

namespace rafter {

/// How a platform's bandwidth compares with the published figure. Empty for a chip that the
/// catalogue lacks.
std::string normality_text(const platform& on, const case_group& cases);

}  // namespace rafter
