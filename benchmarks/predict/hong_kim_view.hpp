#pragma once

#include "rafter/benchmarks/predict/model_files.hpp"
#include "rafter/benchmarks/support/chart.hpp"
#include "rafter/benchmarks/support/output.hpp"

namespace rafter {

output hong_kim_output(const hong_kim_input& input, bool classic);
/// The time against the resident warps, in both variants.
chart hong_kim_chart(const hong_kim_input& input, bool classic);

}  // namespace rafter
