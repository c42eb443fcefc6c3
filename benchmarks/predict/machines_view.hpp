#pragma once

#include <vector>

#include "rafter/benchmarks/support/output.hpp"
#include "rafter/model/machine_sheet.hpp"

namespace rafter {

/// The table has a line for each of several machines, or every figure of one with its source.
output machines_output(const std::vector<machine_sheet>& machines);

}  // namespace rafter
