#pragma once

#include <vector>

#include "rafter/benchmarks/profile/preload/allocations.hpp"
#include "rafter/benchmarks/profile/preload/windows.hpp"

namespace rafter::tool {

struct seen_view {
  std::uintptr_t address;
  view_use use;
  double touched_bytes;  ///< In the whole window, each once.
  bool is_sweep;         ///< Its touched bytes grow with the window.
};

struct window_summary {
  window_record window;
  std::vector<seen_view> views;
};

/// How a window's thread, which is one of `threads`, goes through each view.
window_summary summarize(const windows::trace& trace, const allocations& live, int threads);

}  // namespace rafter::tool
