#pragma once

#include <map>
#include <string>

#include "rafter/benchmarks/profile/preload/record.hpp"

namespace rafter {

/// The views with one label.
struct view_totals {
  double read_bytes = 0, written_bytes = 0;
  double used_bytes = 0;    ///< Read, written or both.
  double passed_bytes = 0;  ///< With the gaps between those.
  std::string pattern;
  double stride = 0;
  bool scattered = false;

  /// The larger of the two gives the pattern.
  void add(const view_totals& other);
};

/// All the calls of one label, on one rank or on several.
struct kernel_totals {
  double calls = 0, seconds = 0;
  double read_bytes = 0, written_bytes = 0;
  double page_bytes = 0;  ///< In place of those, where reads cannot be told from writes.
  std::map<std::string, view_totals> views;
  tool::operation_counts work{};
  double calls_without_bytes = 0, calls_without_flops = 0, calls_allocated_again = 0;
  bool varies = false, uncertain = false, may_overstate = false, outside_views = false,
       on_device = false, transfer = false;

  void add(const kernel_totals& other);
};

}  // namespace rafter
