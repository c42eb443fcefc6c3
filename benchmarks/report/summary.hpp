#pragma once

#include <string>
#include <vector>

#include "rafter/benchmarks/report/offers.hpp"
#include "rafter/benchmarks/support/output.hpp"

namespace rafter {

/// The terminal's summary, and every number as JSON and CSV.
output study_output(const study& all, const findings& found, const decision& d);

// What the page and the summary spell alike.

struct spelt_table {
  std::vector<std::string> titles;
  size_t words;  ///< The first so many columns hold no numbers.
  std::vector<std::vector<std::string>> rows;

  /// Those that hold nothing else.
  void drop_columns_of(const std::string& blank);
  std::string text() const;
};

/// Without the columns that no platform fills. No rows, if there are only tables.
spelt_table machines_table(const study& all, const findings& found);
std::string cost_text(const best_choice::cost& cost);
std::string answer_name(const best_choice& answer);
/// The ties and the worst choice, as sentences.
std::string answer_notes(const best_choice& answer);
/// A percentage, or a dash.
std::string share_text(const std::optional<double>& fraction);
std::string doubts_text(const std::set<std::string>& doubts);

}  // namespace rafter
