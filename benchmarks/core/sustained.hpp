#pragma once

#include "rafter/benchmarks/core/grouping.hpp"
#include "rafter/benchmarks/support/chart.hpp"

// Runs that repeat their cases for a given time. Each sample then has its `elapsed_seconds`.
namespace rafter {

/// The start of such a run, which is set against the rest: a minute, or a quarter of a short run.
double opening_seconds(double duration);

/// Keeps only the median sample of each of up to 120 stretches of time, so that any duration fits.
void condense(std::vector<repetition>& samples, double duration);

/// In bytes a second, or for a latency in calls.
struct sustained_rate {
  const case_result* of;
  double first;      ///< The median over the opening, from the case's first sample on.
  double sustained;  ///< That over the second half of its samples' time.
};

/// For the cases that lasted beyond their opening.
std::vector<sustained_rate> sustained_rates(const case_group& cases, double duration);
double rate_in(const repetition& sample);
/// Of those that fell furthest.
chart sustained_chart(std::vector<sustained_rate> rates);

}  // namespace rafter
