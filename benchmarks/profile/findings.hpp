#pragma once

#include "rafter/benchmarks/core/result.hpp"
#include "rafter/benchmarks/profile/kernel_totals.hpp"

namespace rafter {

/// The causes of slowness for which there is evidence, the weightiest first. `c` has its roof.
std::vector<kernel_finding> find_causes(const case_result& c, const kernel_totals& all,
                                        int threads);

}  // namespace rafter
