#pragma once

#include <string>
#include <vector>

#include "rafter/benchmarks/regress/comparison.hpp"
#include "rafter/benchmarks/support/chart.hpp"
#include "rafter/benchmarks/support/json.hpp"

namespace rafter {

/// The verdict, the ratio and its interval.
std::vector<std::string> verdict_cells(const compared_case& c);
/// Its reason, and its latest change of level.
std::string note_on(const comparison& result, const compared_case& c);

// The table and Markdown put the worst cases first, and leave out the rest of a long list.
std::string comparison_text(const comparison& result);
std::string comparison_markdown(const comparison& result);
/// With a figure of each history.
std::string comparison_html(const comparison& result);

/// As members of an open object.
void write_comparison(json_writer& json, const comparison& result);
std::string comparison_json(const comparison& result);
std::string comparison_csv(const comparison& result);
std::string comparison_junit(const comparison& result);

/// Its date, if it has one, and its commit.
std::string run_name(const run_origin& run);

/// "20% more time since 2026-03-04 (1a2b3c4)", or nothing if the case has kept one level or has
/// crept.
std::string latest_change(const comparison& result, const compared_case& c);

/// The cases with a history: those that fail first, and then by their latest change of level.
std::vector<const compared_case*> cases_to_draw(const comparison& result);

chart history_chart(const comparison& result, const compared_case& c);
/// The first few of cases_to_draw, each relative to its first level. Throws input_error without a
/// history.
chart histories_chart(const comparison& result);

}  // namespace rafter
