#pragma once

#include <vector>

#include "rafter/benchmarks/core/result.hpp"

namespace rafter {

/// One back end on several ranks, with their threads, caches, roofs and peaks summed.
platform combine_ranks(std::vector<platform> each);

/// Each rank's median bytes a second; empty without a launcher.
std::vector<double> rank_rates(const case_result& c);

/// The ranks that took over 10% longer than the middle rank in at least three quarters of the
/// samples.
std::vector<size_t> slow_ranks(const case_result& c);

}  // namespace rafter
