#pragma once

#include <string_view>
#include <utility>

#include "rafter/benchmarks/core/benchmark_case.hpp"

namespace rafter {

/// Axes of the table in axes.cpp, each with its default as a user would type it. A case has an axis
/// without a default only if the user gives it. The first varies slowest.
using axis_defaults = std::vector<std::pair<std::string, std::string>>;

/// What a case is planned for.
struct size_limits {
  const machine& device;
  int64_t footprint;  ///< The bytes to touch, if the user gave no size, so as to leave the caches.
  int64_t budget;     ///< The bytes that it may allocate.
};

/// What the procurement suite asks of a case's size.
enum class size_rule {
  none,
  footprint,          ///< All its data together leaves the caches.
  unsized_footprint,  ///< The same, unless it is given a size.
  each_array,         ///< STREAM's: each array is four times the last-level caches.
};

/// All that selecting, planning and predicting know of a family. Its tables need nothing, as they
/// follow from the axes and metrics of its results.
struct family_description {
  std::string_view name;
  std::string_view method_axis = "impl";
  std::string_view default_type = "f64";
  bool has_order = false;
  /// The axes that need no compiling, for a case that has only the others so far.
  axis_defaults (*axes)(const benchmark_case&) = nullptr;
  /// If set, completes a case that has its values, and returns why it makes no sense, if so.
  std::string (*settle)(benchmark_case&) = nullptr;
  /// For kernels with points: a shape with at least that many.
  std::vector<int64_t> (*shape)(const benchmark_case&, int64_t points) = nullptr;
  /// For the others: sets the shape, unless it is set, and the stated work. Throws input_error.
  void (*plan)(problem&, const benchmark_case&, const size_limits&) = nullptr;
  size_rule rule = size_rule::footprint;
  /// If set, the worst |predicted / measured - 1| that was found for such a case from main memory,
  /// or 0 if none was checked. docs/models.md has the sources.
  double (*prediction_error)(const variant&, const problem&, bool gpu) = nullptr;
  bool owns_fields = false;      ///< Beside it, `--fields` leaves other families alone.
  bool takes_patterns = false;   ///< It has a case for each of Spatter's patterns.
  bool takes_matrices = false;   ///< It has a case for each of the user's matrices.
  bool reports_pages = false;    ///< The size of its pages decides its time.
  bool needs_host_roof = false;  ///< Even when it runs on a GPU.
};

/// `own`, and then the axes that say where on the host a case runs.
inline axis_defaults with_sites(axis_defaults own) {
  own.insert(own.end(), {{"threads", ""}, {"cpu_node", ""}, {"memory_node", ""}});
  return own;
}

}  // namespace rafter
