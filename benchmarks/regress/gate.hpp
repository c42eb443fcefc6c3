#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "rafter/benchmarks/host/process.hpp"
#include "rafter/benchmarks/regress/comparison.hpp"
#include "rafter/benchmarks/select/selection.hpp"

namespace rafter {

enum class program_kind { rafter, kokkos, google_benchmark };

struct gate_options {
  program_kind kind = program_kind::rafter;
  std::array<std::string, 2> programs;  ///< The base, and the new one.
  std::vector<std::string> arguments;   ///< For both.
  variables environment;                ///< For programs other than rafter.
  std::string launcher;                 ///< A command of the shell that starts an MPI job.
  selection chosen;
  std::string only;  ///< The one case to judge, if not empty.
  bool cpu_time = false;
  double threshold = 0.05;
  std::optional<double> budget_seconds;  ///< For all the cases together.
  double timeout_seconds = 60;           ///< For one answer.
  /// Told how many cases are decided, how many there are, and what comes next.
  std::function<void(size_t, size_t, const std::string&)> progress;
  std::function<void(const std::string&)> warn = [](const std::string&) {};
};

/// Measures two programs against each other, until each case is decided, the budget ends or an
/// interrupt comes. Throws input_error if either misbehaves.
comparison gate(const gate_options& options);

/// The ratio's interval from the mean logarithm that each start of the pair gave, or none if this
/// is no time to look. The looks share the 5% of error, and so do the cases.
std::optional<interval> interval_of_starts(const std::vector<double>& starts, size_t cases,
                                           bool last_look);

}  // namespace rafter
