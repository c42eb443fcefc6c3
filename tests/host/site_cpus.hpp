#pragma once

#include <vector>

#include "rafter/benchmarks/host/hwloc.hpp"

namespace rafter::testing {

/// The system's number for the CPU of each thread.
inline std::vector<int> cpus_at(const site& where, int pool) {
  const topology host;
  std::vector<int> numbers;
  for (const auto* cpu : plan_cpus(host, where, pool))
    numbers.push_back(static_cast<int>(cpu->os_index));
  return numbers;
}

}  // namespace rafter::testing
