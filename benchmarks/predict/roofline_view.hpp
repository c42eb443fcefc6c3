#pragma once

#include <string>
#include <vector>

#include "rafter/benchmarks/core/grouping.hpp"
#include "rafter/benchmarks/support/chart.hpp"
#include "rafter/benchmarks/support/output.hpp"
#include "rafter/model/machine_sheet.hpp"

namespace rafter {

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
