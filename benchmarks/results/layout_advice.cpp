#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "rafter/benchmarks/results/sections.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

/// The layouts under one kind of loop.
struct loop_column {
  std::string title;
  size_t problems = 0;
  std::vector<ranked_layout> layouts;
};

loop_column column_of(const std::string& title, const layout_rates& all) {
  const auto rates = where_layouts_compete(all);
  std::set<std::string> problems;
  for (const auto& r : rates) problems.insert(r.trial);
  return {title, problems.size(), rank_layouts(rates)};
}

std::string layout_table(const std::vector<loop_column>& columns, const layout_rates& all) {
  std::vector<std::string> layouts;
  std::map<std::string, size_t> problems_run;
  bool uneven = false;
  for (const auto& column : columns) {
    for (const auto& l : column.layouts) {
      if (!problems_run.contains(l.name)) layouts.push_back(l.name);
      problems_run[l.name] = std::max(problems_run[l.name], l.trials);
      uneven = uneven || l.trials < column.problems;
    }
  }
  text_table table({"layout"}, 1);
  if (uneven) table.add_column("problems run", text_table::right);
  for (const auto& column : columns) table.add_column(column.title, text_table::left);
  for (const auto& name : layouts) {
    std::vector cells{title_of(name, all)};
    if (uneven) cells.push_back(std::to_string(problems_run[name]));
    for (const auto& column : columns) {
      const auto cost = cost_of(name, column.layouts);
      cells.push_back(!cost ? "" : name == column.layouts[0].name ? "fastest" : cost->phrase());
    }
    table.add_row(cells);
  }
  auto text = table.str();
  // split trims the indent of two.
  const bool fits = std::ranges::all_of(
      split(text, "\n"), [](const auto& line) { return line.size() + 2 <= page_width; });
  if (fits || columns.size() == 1) return text;
  return layout_table({columns[0]}, all) + '\n' + layout_table({columns[1]}, all);
}

}  // namespace

std::string layout_advice(const std::vector<ranking>& problems) {
  layout_rates all, tuned, plain;
  for (const auto& problem : problems) {
    for (const auto* c : in_easiest_conditions(problem).cases) {
      if (c->axis_text("layout").empty()) continue;
      const auto loop = c->axis_text("impl") + c->axis_text("index");
      (loop == "tuned" || loop == "blocked" || loop == "temporal" || loop == "overlapped" ? tuned
                                                                                          : plain)
          .push_back(all.emplace_back(problem.rate_of(*c)));
    }
  }
  std::vector columns{column_of("with rafter's own loops", tuned),
                      column_of("with plain Kokkos loops", plain)};
  std::erase_if(columns, [](const auto& column) { return column.problems == 0; });
  if (columns.empty()) return "";

  const auto& winner = columns[0].layouts[0].name;
  const size_t count = columns[0].problems;
  const auto basis =
      count > 1 ? fmt::format(", by the geometric mean over {} problems", count) : "";
  auto text = '\n' + wrapped("Layout to use: " + title_of(winner, all) + basis) +
              layout_table(columns, all);
  const auto& last = columns.back().layouts;
  if (const auto cost = cost_of(winner, last); cost && cost->judge() == factor::slower) {
    text +=
        wrapped(fmt::format("Warning: with plain Kokkos loops, which most applications have, the "
                            "winner differs: {} is fastest, and {} is {}.",
                            title_of(last[0].name, all), title_of(winner, all), cost->phrase()));
  }
  return text;
}

}  // namespace rafter
