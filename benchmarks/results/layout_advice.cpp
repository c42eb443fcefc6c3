#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "rafter/benchmarks/results/run_summary.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

/// The layouts under one kind of loop, each with its fastest case in each problem.
class layout_contest {
 public:
  layout_contest(const std::vector<ranking>& problems, bool tuned) {
    for (const auto& r : problems) {
      std::map<std::string, const case_result*> best;
      const case_result* fastest = nullptr;
      for (const auto* c : r.cases) {
        const auto loop = c->axis_text("impl") + c->axis_text("index");
        if (c->axis_text("layout").empty() ||
            tuned != (loop == "tuned" || loop == "blocked" || loop == "temporal"))
          continue;
        best.emplace(layout_name(*c), c);
        if (fastest == nullptr) fastest = c;
      }
      if (best.size() < 2) continue;
      for (const auto& [name, c] : best) {
        cases_[name][&r] = c;
        losses_[name] += std::log(r.cost_over(*c, *fastest).value);
      }
      ++problems_;
    }
  }

  size_t problems() const { return problems_; }
  size_t problems_of(const std::string& name) const {
    return cases_.contains(name) ? cases_.at(name).size() : 0;
  }

  /// Best first. A layout that sat out a problem cannot be the one for all.
  std::vector<std::string> layouts() const {
    std::vector<std::string> all;
    all.reserve(cases_.size());
    for (const auto& entry : cases_) all.push_back(entry.first);
    std::stable_sort(all.begin(), all.end(), [&](const auto& a, const auto& b) {
      return std::pair(problems_of(b), losses_.at(a)) < std::pair(problems_of(a), losses_.at(b));
    });
    return all;
  }

  /// Against the best layout: the geometric mean over the problems that both ran, if any.
  std::optional<factor> cost_of(const std::string& name) const {
    if (problems_of(name) == 0) return std::nullopt;
    const auto& winner = cases_.at(layouts().front());
    std::vector<factor> gaps;
    for (const auto& [problem, c] : cases_.at(name)) {
      if (winner.contains(problem)) gaps.push_back(problem->cost_over(*c, *winner.at(problem)));
    }
    return gaps.empty() ? std::nullopt : std::optional(geometric_mean(gaps));
  }

  std::string verdict(const std::string& name) const {
    const auto cost = cost_of(name);
    return !cost ? "" : name == layouts().front() ? "fastest" : cost->phrase();
  }

 private:
  size_t problems_ = 0;
  std::map<std::string, std::map<const ranking*, const case_result*>> cases_;
  std::map<std::string, double> losses_;
};

/// A layout is one row, however many ways its problems store it. Beside order right, order left no
/// longer goes without saying.
std::map<std::string, std::string> layout_titles(const std::vector<ranking>& problems) {
  std::map<std::string, std::set<std::string>> kinds;
  for (const auto& r : problems) {
    for (const auto* c : r.cases) kinds[layout_name(*c)].insert(storage_kind(*c));
  }
  std::map<std::string, std::string> titles;
  for (const auto& [name, stored] : kinds)
    titles[name] =
        layout_title(kinds.contains(name + ", order right") ? name + ", order left" : name, stored);
  return titles;
}

using contest_column = std::pair<std::string, const layout_contest*>;

std::string layout_table(const std::vector<contest_column>& columns,
                         const std::map<std::string, std::string>& titles) {
  std::vector<std::string> layouts;
  bool uneven = false;
  for (const auto& [title, contest] : columns) {
    for (const auto& name : contest->layouts()) {
      if (std::ranges::count(layouts, name) == 0) layouts.push_back(name);
      uneven = uneven || contest->problems_of(name) < contest->problems();
    }
  }
  text_table table({"layout"}, 1);
  if (uneven) table.add_column("problems run", text_table::right);
  for (const auto& column : columns) table.add_column(column.first, text_table::left);
  for (const auto& name : layouts) {
    std::vector cells{titles.at(name)};
    size_t ran = 0;
    for (const auto& column : columns) ran = std::max(ran, column.second->problems_of(name));
    if (uneven) cells.push_back(std::to_string(ran));
    for (const auto& column : columns) cells.push_back(column.second->verdict(name));
    table.add_row(cells);
  }
  auto text = table.str();
  // split trims the indent of two.
  const bool fits = std::ranges::all_of(
      split(text, "\n"), [](const auto& line) { return line.size() + 2 <= page_width; });
  if (fits || columns.size() == 1) return text;
  return layout_table({columns[0]}, titles) + '\n' + layout_table({columns[1]}, titles);
}

}  // namespace

std::string layout_advice(const std::vector<ranking>& all) {
  std::vector<ranking> problems(all.size());
  std::ranges::transform(all, problems.begin(), in_easiest_conditions);
  const layout_contest tuned(problems, true);
  const layout_contest plain(problems, false);
  std::vector<contest_column> columns;
  if (tuned.problems() > 0) columns.emplace_back("with rafter's own loops", &tuned);
  if (plain.problems() > 0) columns.emplace_back("with plain Kokkos loops", &plain);
  if (columns.empty()) return "";

  const layout_contest& main = *columns.front().second;
  const auto winner = main.layouts().front();
  const auto titles = layout_titles(problems);
  auto text = '\n' +
              wrapped("Layout to use: " + titles.at(winner) +
                      (main.problems() > 1 ? fmt::format(", by the geometric mean over {} problems",
                                                         main.problems())
                                           : "")) +
              layout_table(columns, titles);
  if (const auto cost = plain.cost_of(winner); cost && cost->judge() == factor::slower) {
    text +=
        wrapped(fmt::format("Warning: with plain Kokkos loops, which most applications have, the "
                            "winner differs: {} is fastest, and {} is {}.",
                            titles.at(plain.layouts().front()), titles.at(winner), cost->phrase()));
  }
  return text;
}

}  // namespace rafter
