#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "rafter/benchmarks/regress/gate.hpp"

// What the gate shares with its three kinds of program.
namespace rafter {

/// One case on its way to a verdict.
struct gated_case {
  compared_case result;
  std::vector<double> starts;  ///< For each round, the mean logarithm of new time over base time.
  bool open = true;
  bool minor = false;       ///< It takes too little of a run to be worth more rounds of its own.
  bool names_cause = true;  ///< Whether its being slower tells the user where to look.
  double threshold_factor = 1;  ///< A small part of a run must change by more, to count.
  std::string shape, launches;  ///< As a worker of rafter chose them.

  void close(verdict outcome, const std::string& reason = "") {
    result.outcome = outcome;
    result.ratio.reset();
    result.reason = reason;
    open = false;
  }
};

struct round_plan {
  size_t number;          ///< From 0, which must also find the cases.
  double seconds_a_case;  ///< To time each for.
  double seconds_left;    ///< Of the budget, if the user gave one.
  std::function<void(const std::string&)> announce;
};

/// The base and the new build of one kind of program.
struct program_pair {
  virtual ~program_pair() = default;
  /// Starts both afresh, so that their memory lies elsewhere than last time, and adds a figure to
  /// each open case.
  virtual void run_round(std::vector<gated_case>& all, const round_plan& round) = 0;
};

std::unique_ptr<program_pair> rafter_rounds(const gate_options& options);
std::unique_ptr<program_pair> kokkos_rounds(const gate_options& options);
std::unique_ptr<program_pair> google_benchmark_rounds(const gate_options& options);

/// Times both sides in random order, pair after pair. `time(side)` may close the case.
void time_in_turns(gated_case& c, double seconds, const std::function<double(size_t)>& time);

/// From the names of the base and the new program, each in its own order. One that a side lacks is
/// closed, and taken for renamed if the other has a name of its own in the same place. Only those
/// that `options` chooses are kept; throws input_error if none does.
std::vector<gated_case> match_cases(const std::array<std::vector<std::string>, 2>& names,
                                    const gate_options& options);

}  // namespace rafter
