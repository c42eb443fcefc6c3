#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "rafter/benchmarks/regress/comparison_view.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

constexpr size_t most_in_one_chart = 6;

/// A hash is known by its start, and a file's name may differ only at its end.
std::string short_commit(const run_origin& run) {
  const bool hash =
      std::min(run.commit.size(), run.commit.find_first_not_of("0123456789abcdef")) >= 12 &&
      run.commit.find_first_of("abcdef") < 12;
  return hash ? run.commit.substr(0, 10) : shortened(printable(run.commit), 20);
}

std::string day_or_commit(const run_origin& run) {
  return run.date.empty() ? short_commit(run) : printable(run.date.substr(0, 10));
}

/// Runs are evenly spaced, and a few are named.
chart empty_history(const comparison& result, const std::string& title,
                    const std::string& quantity) {
  const size_t runs = result.runs.size();
  chart c{title, {"Run", -0.5, static_cast<double>(runs) - 0.5}, {quantity, INFINITY, 0}};
  const size_t step = (runs + 5) / 6;
  for (size_t r = step / 2; r < runs; r += step)
    c.x.ticks.emplace_back(r, day_or_commit(result.runs[r]));
  return c;
}

void draw_history(chart& to, const compared_case& c, const std::string& name, double unit,
                  int colour) {
  series times{name,
               {},
               colour,
               stroke::none,
               std::array{marker::dot, marker::triangle, marker::square, marker::diamond,
                          marker::ring, marker::open_triangle}[colour]};
  series levels{"", {}, colour};
  for (size_t i = 0; i < c.history.size(); ++i) {
    const xy& point =
        times.points.emplace_back(xy{static_cast<double>(c.runs[i]), c.history[i] / unit});
    to.y.low = std::min(to.y.low, point.y / 1.05);
    to.y.high = std::max(to.y.high, point.y * 1.05);
  }
  for (const auto& [begin, end, seconds] : c.levels)
    levels.points.insert(levels.points.end(), {{times.points[begin].x - 0.5, seconds / unit},
                                               {times.points[end - 1].x + 0.5, seconds / unit}});
  to.data.insert(to.data.end(), {levels, times});
}

/// The latest changes of level, and where the new runs begin.
void mark_runs(chart& to, const comparison& result,
               const std::vector<const compared_case*>& cases) {
  std::set<size_t, std::greater<>> changes;
  for (const auto* c : cases) {
    for (size_t l = 1; l < c->levels.size(); ++l) changes.insert(c->runs[c->levels[l].begin]);
  }
  for (const size_t run : changes) {
    if (to.verticals.size() < 8)
      to.verticals.push_back({run_name(result.runs[run]), static_cast<double>(run) - 0.5});
  }
  if (!changes.contains(result.base_runs))
    to.verticals.push_back({"new", static_cast<double>(result.base_runs) - 0.5});
  to.footnote = "Each point is a run, and the line is the level between lasting changes.";
}

}  // namespace

std::string run_name(const run_origin& run) {
  const auto first = day_or_commit(run);
  return first == short_commit(run) ? first : first + " (" + short_commit(run) + ")";
}

std::string latest_change(const comparison& result, const compared_case& c) {
  if (c.levels.size() < 2 || c.crept) return "";
  const double ratio = c.levels.back().value / c.levels[c.levels.size() - 2].value;
  return fmt::format("{:.0f}% {} time since {}", 100 * std::abs(ratio - 1),
                     ratio > 1 ? "more" : "less",
                     run_name(result.runs[c.runs[c.levels.back().begin]]));
}

std::vector<const compared_case*> cases_to_draw(const comparison& result) {
  std::vector<const compared_case*> cases;
  for (const auto& c : result.cases) {
    if (!c.history.empty()) cases.push_back(&c);
  }
  const auto rank = [](const compared_case* c) {
    return std::pair(c->blocks(), c->levels.size() > 1 ? c->runs[c->levels.back().begin] : 0);
  };
  std::stable_sort(cases.begin(), cases.end(),
                   [&](const auto* a, const auto* b) { return rank(a) > rank(b); });
  return cases;
}

chart history_chart(const comparison& result, const compared_case& c) {
  const int thousands =
      std::clamp(static_cast<int>(std::ceil(-std::log10(c.levels.back().value) / 3)), 0, 3);
  auto figure =
      empty_history(result, shortened(c.name, 80),
                    fmt::format("Time ({})", std::array{"s", "ms", "us", "ns"}[thousands]));
  draw_history(figure, c, "", std::pow(1e-3, thousands), 0);
  mark_runs(figure, result, {&c});
  figure.height = 200;
  return figure;
}

chart histories_chart(const comparison& result) {
  auto cases = cases_to_draw(result);
  if (cases.empty())
    throw input_error("--plot draws histories, so give a folder of runs as BASE or NEW");
  const size_t all = cases.size();
  cases.resize(std::min(all, most_in_one_chart));
  auto figure = empty_history(result, "Histories", "Time / the first level");
  for (size_t i = 0; i < cases.size(); ++i)
    draw_history(figure, *cases[i], shortened(cases[i]->name, 60), cases[i]->levels.front().value,
                 static_cast<int>(i));
  mark_runs(figure, result, cases);
  if (all > cases.size())
    figure.footnote +=
        fmt::format(" {} of {} cases are drawn; --out FILE.html draws each.", cases.size(), all);
  return figure;
}

}  // namespace rafter
