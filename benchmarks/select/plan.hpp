#pragma once

#include <vector>

#include "rafter/benchmarks/core/benchmark_case.hpp"
#include "rafter/model/machine.hpp"

namespace rafter {

/// The bytes that a case touches by default where memory is plentiful. `by_rules` is for the
/// procurement suite.
int64_t wanted_footprint(const machine& m, bool by_rules);
/// Those that it touches here, and the main-memory roof's probe too.
int64_t default_footprint(const machine& m, bool by_rules);
/// Those that the probe of each cache's roof touches.
std::vector<int64_t> cache_footprints(const machine& m);

/// What cases may allocate beside those probes and the program itself.
int64_t memory_budget(const machine& m);

/// Settles a case's shape and tuning for a machine. Allocates nothing.
/// Throws input_error if the case cannot fit, or a setting does not apply.
problem plan(const benchmark_case& c, const machine& m);
/// The same for a case that may have a site. The shape is for the whole device, so that sites
/// compare.
problem plan(const benchmark_case& c, const machine& whole, const machine& at_site);

}  // namespace rafter
