#pragma once

#include <string>
#include <vector>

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

struct profile_request {
  std::vector<std::string> command;
  std::string library;
  bool output_to_stderr = false;
  int launched_processes = 1;  ///< Copies of rafter that each start one rank; 0 if unknown.
  bool all_bytes = false;
};

struct profiled_run {
  std::vector<rank_totals> ranks;
  std::string failure;      ///< How the program ended, unless well.
  bool is_reporter = true;  ///< Of several copies of rafter, only the first has the ranks.
};

/// Runs the program under the tool, and passes on the signals that ask it to end. Throws
/// input_error.
profiled_run run_profiled(const profile_request& request);

/// The commit that is checked out around the last executable file that `command` names, or else
/// around the working folder. It is empty if git knows none.
std::string project_commit(const std::vector<std::string>& command);

}  // namespace rafter
