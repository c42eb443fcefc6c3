#pragma once

#include "rafter/benchmarks/core/result.hpp"

namespace rafter {

/// What a platform's scaling, NUMA nodes, latencies and transfers come to.
std::string machine_summary(const run_result& run, size_t platform);

/// Whether the suite kept its size rule, and what it skipped.
std::string suite_summary(const suite_facts& suite);

}  // namespace rafter
