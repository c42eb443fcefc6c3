#pragma once

#include "rafter/model/machine.hpp"
#include "rafter/model/problem.hpp"

namespace rafter {

/// The bytes of all the lines that a kernel touches, which is the cache that it would need.
int64_t touched_lines_bytes(const problem& p, const machine& m);

/// Bytes to and from main memory for one point and one pass, if nothing is cached when it begins.
/// docs/measuring.md states the model.
double moved_bytes_per_point(const problem& p, const machine& m);

}  // namespace rafter
