#pragma once

#include <vector>

#include "rafter/benchmarks/core/benchmark_case.hpp"
#include "rafter/benchmarks/core/catalogue.hpp"
#include "rafter/model/machine_sheet.hpp"

namespace rafter {

/// Each case's expected time on a machine that is known only on paper. Starts and allocates
/// nothing. Throws input_error if the sheet lacks a figure, or a case would not fit.
run_result predict(const catalogue& from, const std::vector<benchmark_case>& cases,
                   const machine_sheet& sheet);

}  // namespace rafter
