#pragma once

#include <string>
#include <vector>
#include "rafter/benchmarks/core/grouping.hpp"
#include "rafter/benchmarks/predict/model_files.hpp"
#include "rafter/benchmarks/support/chart.hpp"
#include "rafter/benchmarks/support/output.hpp"
#include "rafter/model/machine_sheet.hpp"
#include "rafter/model/memory_roofline.hpp"

// The tables and figures of `rafter model` and `rafter machine`.
namespace rafter {

output hong_kim_output(const hong_kim_input& input, bool classic);
/// The time against the resident warps, in both variants.
chart hong_kim_chart(const hong_kim_input& input, bool classic);

/// The table has a line for each of several machines, or every figure of one with its source.
output machines_output(const std::vector<machine_sheet>& machines);

output memory_output(const memory_roofline& model);
/// Throws input_error for more applications than can be named.
chart memory_chart(const memory_roofline& model);

struct roofline_machine {
  std::string name;
  std::string basis;  ///< "measured", "published", "partly estimated" or "predicted".
  roofs limits;
  case_group cases;     ///< None of them failed.
  size_t platform = 0;  ///< In its file.
};

roofline_machine roofline_machine_of(const machine_sheet& sheet);
/// One for each platform. They point into `run`.
std::vector<roofline_machine> roofline_machines(const run_result& run);

output roofline_output(const std::vector<roofline_machine>& machines);
chart roofline_chart(const std::vector<roofline_machine>& machines);

}  // namespace rafter
