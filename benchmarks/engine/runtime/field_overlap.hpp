#pragma once

#include "rafter/benchmarks/engine/grid/operands.hpp"

namespace rafter {

/// Throws input_error if a field that the kernel writes shares memory with another of its fields.
/// Only a pointwise kernel may write over an input, and only point for point.
void refuse_overlap(const operands& args);

}  // namespace rafter
