#pragma once

#include "rafter/benchmarks/core/benchmark_case.hpp"

namespace rafter {

/// Settles the shape and the work of a case of `sparse`, `latency` or `transfer`. Without a size or
/// a shape it touches `footprint` bytes. Throws input_error.
problem plan_probe(const benchmark_case& c, const machine& m, int64_t footprint, int64_t budget);

}  // namespace rafter
