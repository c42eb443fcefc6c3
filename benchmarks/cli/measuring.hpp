#pragma once

#include "rafter/benchmarks/cli/options.hpp"
#include "rafter/benchmarks/support/chart.hpp"
#include "rafter/benchmarks/support/output_file.hpp"

namespace rafter {

/// Measures with progress shown and interrupts caught. Warns if the machine was busy.
run_result measure_with_progress(const invocation& call, const std::vector<benchmark_case>& cases,
                                 measure_settings options);

/// Checked, on rank 0. The other ranks get none.
std::vector<output_file> output_files(const invocation& call,
                                      const std::vector<std::string>& names);

option out_option(std::vector<std::string>& names);
bool is_csv(const output_file& file);
/// It refuses a name that is of no picture.
option plot_option(const std::string& help, std::vector<std::string>& names);
void save_figure(const output_file& file, const chart& figure);

/// The exit status that a result calls for. Names the cause on stderr.
int conclude(const invocation& call, const run_result& result);

}  // namespace rafter
