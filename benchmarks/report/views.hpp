#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "rafter/benchmarks/report/offers.hpp"
#include "rafter/benchmarks/support/output.hpp"

namespace rafter {

/// The terminal's summary, and every number as JSON and CSV.
output report_output(const report_data& all, const findings& found, const decision& d);
std::string report_text(const report_data& all, const findings& found, const decision& d);
records machine_records(const report_data& all, const findings& found);

/// Which rules each offer broke.
output check_output(const report_data& all, const decision& d);

inline records::cell maybe(const std::optional<double>& value) {
  return value ? records::cell(*value) : records::cell();
}

struct page {
  std::string html;         ///< Self-contained, and without scripts.
  std::string missing_why;  ///< Why it has no figures, if so.
};

page report_page(const report_data& all, const findings& found, const decision& d);

// What the page and the summary spell alike.

struct cell_table {
  std::vector<std::string> titles;
  size_t words;  ///< The first so many columns hold no numbers.
  std::vector<std::vector<std::string>> rows;

  /// Those that hold nothing else.
  void drop_columns_of(const std::string& blank);
};

/// Without the columns that no platform fills. No rows, if there are only tables.
cell_table machines_table(const report_data& all, const findings& found);
std::string cost_text(const best_choice::cost& cost);
std::string answer_name(const best_choice& answer);
/// The ties and the worst choice, as sentences.
std::string answer_notes(const best_choice& answer);
/// A percentage, or a dash.
std::string share_text(const std::optional<double>& fraction);
std::string doubts_text(const std::set<std::string>& doubts);

struct statement {
  std::string topic;
  std::vector<std::string> sentences;
};

/// Who wins by each criterion.
std::vector<std::string> verdict_of(const report_data& all, const decision& d);
/// The run rules, the layout, the weights, and the offers without a score.
std::vector<statement> statements_of(const report_data& all, const decision& d);
std::string score_note(const report_data& all, const decision& d);

/// Its label, marked if it was imported.
std::string offer_name(const report_data& all, const offer& o);
/// "1", "=2" or "-".
std::string rank_text(const offer& o);
/// "1.25 ±0.04", or "at most 1.25".
std::string score_text(const offer& o);

/// What is offered, such as "4 x 1 GPU".
std::string unit_text(const report_platform& on);
/// "kept", "broken", or "-" for a prediction.
std::string rules_text(const report_data& all, const offer& o);

/// Each offer's unit, price and watts, and what follows from them.
cell_table terms_table(const report_data& all, const decision& d);
/// How those follow.
std::string terms_note(const report_data& all, const decision& d);
/// The rates that the scores rest on, for the offers from `first` up to `last`.
cell_table rates_table(const report_data& all, const decision& d, size_t first, size_t last);
/// Each machine's rate over the baseline's, for each weight.
cell_table families_table(const report_data& all, const decision& d);
/// A profiled program's kernels, with their times on each machine.
cell_table profiles_table(const report_data& all, const decision& d);

}  // namespace rafter
