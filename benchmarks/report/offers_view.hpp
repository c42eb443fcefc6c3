#pragma once

#include "rafter/benchmarks/report/offers.hpp"
#include "rafter/benchmarks/report/summary.hpp"

// The decision in words and tables, which the page and the terminal share.
namespace rafter {

struct statement {
  std::string topic;
  std::vector<std::string> sentences;
};

/// Who wins: by score, for the price and for the watt.
std::vector<std::string> verdict_of(const study& all, const decision& d);
/// The run rules, the layout, the weights, and the offers without a score.
std::vector<statement> statements_of(const study& all, const decision& d);
std::string score_note(const study& all, const decision& d);

/// "1", "=2" or "-".
std::string rank_text(const offer& o);
/// "1.25 ±0.04", or "at most 1.25".
std::string score_text(const offer& o);
/// Empty for a measured one.
std::string origin_mark(const study_platform& on);

/// Each machine's rate over the baseline's, for each weight.
spelt_table families_table(const study& all, const decision& d);
/// A profiled program's kernels, with their times on each machine.
spelt_table profiles_table(const study& all, const decision& d);

std::string decision_text(const study& all, const decision& d);
records ranking_records(const study& all, const decision& d);
/// The members `ranking`, `baseline`, `weights`, `sensitivity` and `layout`.
void write_decision(json_writer& json, const study& all, const decision& d);

}  // namespace rafter
