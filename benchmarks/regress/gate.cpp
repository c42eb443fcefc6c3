#include "rafter/benchmarks/regress/gate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "rafter/benchmarks/host/interrupt.hpp"
#include "rafter/benchmarks/regress/child.hpp"
#include "rafter/benchmarks/regress/rounds.hpp"
#include "rafter/benchmarks/support/error.hpp"

namespace rafter {
namespace {

/// A ceiling: most cases are decided in half of it.
constexpr double seconds_a_case = 10;
/// The default budget grows by this for each case that seems slower, but is not yet decided.
constexpr double seconds_a_suspect = 80;
/// Once a case is slower the gate fails, so the others get no more than this in all.
constexpr double seconds_if_failed = 40;
constexpr size_t least_starts = 3;

void look(std::vector<gated_case>& all, double threshold, bool last) {
  // The minor cases together get the share of the error that one other does.
  const auto minors = static_cast<size_t>(std::ranges::count(all, true, &gated_case::minor));
  const size_t shares = all.size() - minors + (minors > 0 ? 1 : 0);
  for (auto& c : all) {
    const auto ratio = interval_of_starts(c.starts, shares * (c.minor ? minors : 1), last);
    if (!c.open || !ratio) continue;
    c.result.ratio = ratio;
    c.result.outcome = judge(*ratio, threshold * c.threshold_factor);
    c.open = c.result.outcome == verdict::inconclusive;
  }
}

void sample_until_decided(const gate_options& options, std::vector<gated_case>& all) {
  const auto programs = options.kind == program_kind::kokkos ? kokkos_rounds(options)
                        : options.kind == program_kind::google_benchmark
                            ? google_benchmark_rounds(options)
                            : rafter_rounds(options);
  const auto count = [&](const auto& test) {
    return static_cast<size_t>(std::count_if(all.begin(), all.end(), test));
  };
  const auto has_failed = [&] {
    return count([](const auto& c) {
             return c.result.outcome == verdict::slower && c.names_cause;
           }) > 0;
  };
  const auto is_suspect = [&](const gated_case& c) {
    return !has_failed() && c.open && !c.minor && !c.starts.empty() &&
           trimmed_mean(c.starts) > 0.8 * std::log1p(options.threshold * c.threshold_factor);
  };
  const running_clock clock;
  for (size_t round = 0;; ++round) {
    const double began = clock.seconds();
    const auto announce = [&](const std::string& next) {
      options.progress(count([](const auto& c) { return !c.open; }), all.size(),
                       fmt::format("round {}: {}", round + 1, next));
    };
    programs->run_round(all,
                        {round, 0.25, options.budget_seconds.value_or(INFINITY) - began, announce});
    look(all, options.threshold, false);
    const double usual_budget =
        seconds_a_case * static_cast<double>(count([](const auto& c) { return !c.minor; })) +
        seconds_a_suspect * static_cast<double>(count(is_suspect));
    const bool shares_rounds = options.kind == program_kind::kokkos;
    const double budget = options.budget_seconds.value_or(
        has_failed() && shares_rounds ? std::min(usual_budget, seconds_if_failed) : usual_budget);
    const double midway_through_next = clock.seconds() + (clock.seconds() - began) / 2;
    // Long programs still get enough rounds for a usable interval.
    const size_t least =
        options.budget_seconds || options.kind == program_kind::rafter || has_failed()
            ? least_starts
        : count(is_suspect) > 0 ? 14
                                : 7;
    // Whether a Kokkos program ends early shows only after several starts.
    if ((count([](const auto& c) { return c.open && !c.minor; }) == 0 &&
         (!shares_rounds || round + 1 >= least_starts)) ||
        (round + 1 >= least && midway_through_next > budget))
      return;
  }
}

}  // namespace

std::optional<interval> interval_of_starts(const std::vector<double>& starts, size_t cases,
                                           bool last_look) {
  // Neighbouring looks mostly err together, so these twelve err as often as eight apart would.
  constexpr std::array<size_t, 12> early_looks{5, 7, 9, 11, 14, 20, 28, 40, 56, 80, 112, 160};
  const size_t n = starts.size();
  if (n < 2 ||
      (!last_look && std::find(early_looks.begin(), early_looks.end(), n) == early_looks.end()))
    return std::nullopt;
  const double error = 0.05 / static_cast<double>(cases) * (last_look ? 0.5 : 0.5 / 8);
  // Enough starts can spare the few that a neighbour disturbed.
  if (n >= 20) return trimmed_interval(starts, 1 - error).exp();
  const double reach =
      student_t(1 - error, static_cast<int>(n - 1)) * standard_deviation(starts) / std::sqrt(n);
  return interval{mean(starts), mean(starts) - reach, mean(starts) + reach}.exp();
}

comparison gate(const gate_options& options) {
  std::vector<gated_case> all;
  try {
    sample_until_decided(options, all);
  } catch (const wait_interrupted&) {  // NOLINT(bugprone-empty-catch): what was sampled is judged.
  } catch (const std::filesystem::filesystem_error& error) {
    throw input_error(std::string("cannot copy the working folder: ") + error.what());
  }
  comparison result{options.programs[0],
                    options.programs[1],
                    options.threshold,
                    {},
                    "a longer --budget, or a quieter machine"};
  look(all, options.threshold, true);
  for (auto& c : all) {
    if (c.open && interruption() != 0) c.result.reason = "the gate was interrupted";
    result.cases.push_back(c.result);
  }
  return result;
}

}  // namespace rafter
