#pragma once

#include "rafter/benchmarks/profile/kernel_totals.hpp"
#include "rafter/benchmarks/profile/observations.hpp"

namespace rafter {

/// Extends what was seen of a few of a label's launches to all of them.
kernel_totals estimate_totals(const tool::kernel_record& k, std::vector<page_sample> samples,
                              const std::vector<window_sample>& windows, int threads);

}  // namespace rafter
