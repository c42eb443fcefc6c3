#pragma once

#include "rafter/model/machine.hpp"
#include "rafter/model/problem.hpp"

namespace rafter {

/// Bytes to and from main memory for one point and one pass, if nothing is cached when it begins.
/// docs/measuring.md states the model.
double moved_bytes_per_point(const problem& p, const machine& m);

}  // namespace rafter
