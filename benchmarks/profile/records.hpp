#pragma once

#include "rafter/benchmarks/core/result.hpp"
#include "rafter/benchmarks/profile/kernel_totals.hpp"

namespace rafter {

/// What the processes of one rank recorded.
struct rank_totals {
  std::string host;
  int threads = 1;
  double seconds = 0, added_seconds = 0;
  std::string missing;  ///< Which figures it could not have, and why.
  std::map<std::string, kernel_totals> kernels;
  std::map<std::string, region_total> regions;
};

/// In the order of the ranks; none if no process loaded the tool.
std::vector<rank_totals> read_records(const std::string& folder);

}  // namespace rafter
