#pragma once

#include <string>

#include "rafter/benchmarks/core/grouping.hpp"

namespace rafter {

/// One family's cases. What they share goes into headings, and what differs into columns. The
/// figures are those whose metrics the cases have.
/// A sweep of several kernels over overlapping blocks has a row for each configuration.
std::string family_tables(const case_group& family, const platform& on, bool with_best);

}  // namespace rafter
