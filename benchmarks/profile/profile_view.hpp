#pragma once

#include <string>
#include <vector>

#include "rafter/benchmarks/core/result.hpp"
#include "rafter/benchmarks/support/chart.hpp"
#include "rafter/benchmarks/support/output.hpp"
#include "rafter/model/machine_sheet.hpp"

// Each takes results that are profiles.
namespace rafter {

struct named_profile {
  std::string name;
  const run_result* run;
};

struct kernel_table {
  std::vector<std::string> titles;
  std::vector<std::pair<std::vector<std::string>, std::string>> rows;  ///< With their warnings.
  std::vector<std::string> notes;
};

/// The kernel's name is the first column, and at most `name_width` long.
kernel_table profile_table(const run_result& run, size_t name_width);
kernel_table regions_table(const run_result& run, size_t name_width);
std::string profile_summary(const run_result& run);
/// For the three kernels with the most time to gain, and for other large ones with a finding.
std::vector<std::string> profile_advice(const run_result& run);
std::string profile_text(const run_result& run);

records profile_records(const std::vector<named_profile>& profiles);
output profiles_output(const std::vector<named_profile>& profiles);

/// The roofline. Unless all have flops, it is the bandwidth against the data that a call touches.
chart profile_chart(const std::vector<named_profile>& profiles,
                    const std::vector<machine_sheet>& others);

/// One of a profiled case's metrics, which it may lack.
std::optional<double> metric_of(const case_result& c, std::string_view name);

}  // namespace rafter
