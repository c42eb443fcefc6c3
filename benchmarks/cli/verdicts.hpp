#pragma once

#include <vector>

#include "rafter/benchmarks/cli/options.hpp"
#include "rafter/benchmarks/regress/gate.hpp"
#include "rafter/benchmarks/support/chart.hpp"
#include "rafter/benchmarks/support/output_file.hpp"
#include "rafter/benchmarks/support/pattern.hpp"

// What `compare`, `gate` and `bisect` share.
namespace rafter {

struct verdict_settings {
  using renderer = std::string (*)(const comparison&);

  double threshold = 0.05;
  bool strict = false;
  bool cpu_time = false;
  std::vector<pattern> allowed;
  std::vector<std::pair<renderer, output_file>> files;
  std::vector<std::pair<picture_format, output_file>> plots;
  output_format format = output_format::table;
};

void add_verdict_options(command& to, verdict_settings& settings);

/// Saves and prints the verdicts, and returns the exit status that they call for.
int deliver(const invocation& call, const verdict_settings& settings,
            const std::function<comparison()>& compare);

struct gate_settings {
  gate_options options;
  start_options start;
  verdict_settings verdicts;
};

/// The first of them takes the positional words, into `options.chosen.words`.
void add_gate_options(command& to, gate_settings& settings);

/// Completes `options`, once only benchmarks are left among its words. Throws input_error.
void prepare_gate(const invocation& call, gate_settings& settings);

}  // namespace rafter
