#pragma once

#include <string>
#include <vector>

#include "rafter/benchmarks/core/grouping.hpp"
#include "rafter/benchmarks/support/chart.hpp"

// Cases that differ only in their threads, their NUMA nodes or their size. Failed ones are left
// out.
namespace rafter {

struct curve {
  std::string name;
  case_group cases;  ///< In rising order.
};

/// Those that `belong`, grouped by all but `axes` and ordered by `place`, if there are `least`.
std::vector<curve> curves_along(case_group cases, const std::vector<std::string>& axes,
                                const std::function<bool(const case_result&)>& belongs,
                                const std::function<double(const case_result&)>& place,
                                size_t least);
/// Draws the first few, and returns the lowest and the highest corner of their points.
std::pair<xy, xy> add_curves(chart& to, const std::vector<curve>& curves,
                             const std::function<xy(const case_result&)>& point);

/// Bandwidth over two or more counts of threads.
std::vector<curve> scaling_curves(const case_group& cases);
int64_t threads_of(const case_result& c);
const case_result& peak_of(const curve& scaling);
/// The case with the fewest threads that reaches 90% of the peak.
const case_result& saturating(const curve& scaling);
std::string saturation_text(const curve& scaling);
chart scaling_chart(const std::vector<curve>& curves);

/// Of latency/chase, over two or more sizes.
std::vector<curve> latency_curves(const case_group& cases);
/// The cache that served a chase's loads, "memory", or "" if that cannot be told. A virtual machine
/// reports a last-level cache of which it may get little, so that level is claimed only where the
/// loads were much faster than those of a chase `among` these cases that is far too large for it.
std::string level_of_chase(const case_result& c, const case_group& among, const machine& m);
/// With the caches of `marked`, if it is given.
chart latency_chart(const std::vector<curve>& curves, const machine* marked);

/// A row for each node's cores, and a column for each node's memory.
struct node_matrix {
  std::string name;  ///< With the unit.
  std::vector<std::string> titles;
  std::vector<std::vector<std::string>> rows;
};
std::vector<node_matrix> node_matrices(const case_group& cases);

}  // namespace rafter
