#pragma once

#include <cstring>
#include <map>
#include <string>
#include <vector>

#include "rafter/benchmarks/profile/kernel_totals.hpp"

// What the tool saw of a few of one label's launches.
namespace rafter {

template <class Head, class View>
struct observation : Head {
  std::vector<View> of_views;
};
using page_sample = observation<tool::sample_record, tool::view_pages>;
using window_sample = observation<tool::window_record, tool::view_use>;

/// A view's label and number.
using view_key = std::pair<std::string, int>;

inline view_key key_of(const tool::view_name& name) {
  return {{name.label, strnlen(name.label, sizeof(name.label))}, name.number};
}

/// What all the windows say of one view. The default is for one that none has seen.
struct pooled_use {
  tool::byte_counts bytes{1, 1, 0};
  double density = 1;
  bool in_doubt = false;      ///< No window was long enough to show whether its gaps are filled.
  bool holds_arrays = false;  ///< What a window takes for a stencil's rows are separate arrays.
  tool::view_use typical{};
};
using pooled_uses = std::map<view_key, pooled_use>;

pooled_uses pool_windows(const std::vector<window_sample>& windows,
                         const std::vector<page_sample>& samples);

/// Extends what was seen of a few of a label's launches to all of them.
kernel_totals estimate_totals(const tool::kernel_record& k, std::vector<page_sample> samples,
                              const std::vector<window_sample>& windows, int threads);

}  // namespace rafter
