#pragma once

#include <optional>

#include "rafter/benchmarks/profile/profiled_run.hpp"
#include "rafter/model/machine_sheet.hpp"

namespace rafter {

struct profile_additions {
  std::optional<run_result> bytes_from;
  std::optional<machine_sheet> machine;
};

/// The threads of all the ranks on the first one's host.
int threads_on_first_host(const profiled_run& run);
bool ran_on_device(const profiled_run& run);

/// Adds a case for each label to `measured`, the one with the most time to gain first. Its one
/// platform has the roofs of the first host, or of one GPU.
run_result profile_result(run_result measured, const profiled_run& run, const std::string& command,
                          const profile_additions& additions);

/// The causes of slowness for which there is evidence, the weightiest first. `c` has its roof.
std::vector<kernel_finding> find_causes(const case_result& c, const kernel_totals& all,
                                        int threads);

}  // namespace rafter
