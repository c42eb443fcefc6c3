#pragma once

#include "rafter/cli/command.hpp"
#include "rafter/harness/measure.hpp"
#include "rafter/harness/selection.hpp"

// Options that several commands share. Each keeps a reference to what it fills in.
namespace rafter {

enum class output_format { table, json, csv };

void add_format_option(command& to, output_format& format);
void add_selection_options(command& to, selection& chosen);
/// --threads, --peak and --machine.
void add_machine_options(command& to, measure_options& options);

/// Selects, and prints the notes on what was left out.
std::vector<benchmark_case> select_cases(const invocation& call, const selection& chosen);

/// The back ends that `--backend` names in `axes`, or the default one.
std::vector<std::string> chosen_backends(const catalogue& from, const axis_options& axes);

}  // namespace rafter
