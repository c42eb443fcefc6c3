#pragma once

#include <vector>

#include "rafter/benchmarks/core/backend.hpp"

namespace rafter {

// Defined for host_target and device_target.

/// Read, copy, triad and in-place update, through the tuned traversal.
template <class Target>
std::vector<variant> make_bandwidth_probes();

template <class Target>
flop_probe make_compute_probe(const machine& device, int element_bytes);

}  // namespace rafter
