#pragma once

#include "rafter/benchmarks/cluster/network_file.hpp"
#include "rafter/benchmarks/core/result.hpp"

namespace rafter {

/// One step of `halo/star7` on more ranks than ran.
struct predicted_step {
  const case_result* measured;
  bool strong;
  int ranks;
  std::vector<int64_t> grid, part;
  double sweep = 0, copying = 0, messages = 0;  ///< In seconds.

  double share() const { return (copying + messages) / (sweep + copying + messages); }
  /// If the messages travel during the sweep.
  double share_with_overlap() const { return 1 - sweep / (copying + std::max(sweep, messages)); }
};

/// For the cases of `halo/star7` that ran on all ranks. `whole` is the grid for strong scaling; if
/// it is empty, that is the grid which ran. Throws input_error. docs/halo-and-spmv.md has the
/// model.
std::vector<predicted_step> predict_steps(const run_result& run, const network_result& network,
                                          const std::vector<int>& rank_counts,
                                          const std::vector<int64_t>& whole);

output halo_output(const std::vector<predicted_step>& steps, const network_result& network);

}  // namespace rafter
