#pragma once

#include "rafter/benchmarks/support/chart.hpp"
#include "rafter/benchmarks/support/output.hpp"
#include "rafter/model/memory_roofline.hpp"

namespace rafter {

output memory_output(const memory_roofline& model);
/// Throws input_error for more applications than can be named.
chart memory_chart(const memory_roofline& model);

}  // namespace rafter
