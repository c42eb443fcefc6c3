#pragma once

#include "rafter/benchmarks/core/grouping.hpp"

// The procurement suite's cases that a score covers. The list is fixed, so that no file decides
// what the others are judged on.
namespace rafter {

/// Whether it is on the list, with any parameters.
bool is_listed(const case_result& c);
/// Whether a kernel runs with the suite, but counts in a score only if it is given a weight.
inline bool is_unweighted(std::string_view kernel) {
  return kernel.starts_with("spmv/") || kernel.starts_with("halo/");
}

/// Those that a run on one back end must have and does not, with its curves.
std::vector<std::string> missing_from_suite(const case_group& cases, const platform& on);

/// The bytes that a listed case moves for each item, or 0 if that is not fixed.
double listed_item_bytes(const case_result& c);

}  // namespace rafter
