#pragma once

#include "rafter/benchmarks/core/benchmark_case.hpp"
#include "rafter/benchmarks/core/catalogue.hpp"

// The suite that a buyer asks each vendor to run.
namespace rafter {

struct suite_parts {
  std::vector<suite_entry> entries;
  std::vector<std::string> skipped;  ///< What this machine lacks, as sentences.
};

/// `threads` is the number of CPU threads, or 0 if the host's back end is not among those that run.
suite_parts procurement_suite(int threads);

/// STREAM's rule for each array.
inline int64_t least_array_bytes(const machine& m) { return 4 * m.last_level_bytes(); }

/// Whether a case of the suite is smaller than its rules ask.
bool is_scaled_down(const benchmark_case& c, const problem& task, const machine& m);

/// False too if the run has no case of `stream`.
bool keeps_size_rule(const run_result& run);

}  // namespace rafter
