#pragma once

#include <vector>

#include "rafter/benchmarks/profile/kernel_totals.hpp"
#include "rafter/benchmarks/tool/record.hpp"

namespace rafter {

template <class Head, class View>
struct observation : Head {
  std::vector<View> of_views;
};
using page_sample = observation<tool::sample_record, tool::view_pages>;
using window_sample = observation<tool::window_record, tool::view_use>;

/// Extends what was seen of a few of a label's launches to all of them.
kernel_totals estimate_totals(const tool::kernel_record& k, const std::vector<page_sample>& samples,
                              const std::vector<window_sample>& windows, int threads);

}  // namespace rafter
