
#include <array>
#include <cmath>
#include <map>

#include "rafter/benchmarks/predict/views.hpp"
#include "rafter/benchmarks/report/page_parts.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

/// As many as there are colours.
constexpr size_t most_series = 7;

marker marker_for(size_t i) {
  return std::array{marker::dot, marker::square, marker::triangle, marker::diamond}[i % 4];
}

/// Each curve's entries, by their place on the axis.
using sweep = std::map<std::string, std::map<int64_t, const report_entry*>>;

std::optional<int64_t> place_on(const report_entry& e, const std::string& name) {
  if (name == "size") return e.field_bytes > 0 ? std::optional(e.field_bytes) : std::nullopt;
  // One axis is swept with the other at 0.
  const auto other = text_on(e.setting, name == "halo" ? "pad" : "halo");
  if (e.setting.empty() || (!other.empty() && other != "0")) return std::nullopt;
  return static_cast<int64_t>(to_number(text_on(e.setting, name)).value_or(0));
}

chart sweep_chart(const std::string& problem, const std::string& name, const sweep& curves) {
  std::map<int64_t, double> places;
  for (const auto& curve : curves) {
    for (const auto& point : curve.second) places[point.first];
  }
  const bool sizes = name == "size";
  chart c{fmt::format("{}: bandwidth against {}", problem, name),
          {sizes ? "Bytes in one field" : name + " (elements)"},
          {"Useful bandwidth (GB/s)", 0, 0}};
  c.height = 280;
  size_t count = 0;
  for (auto& [value, x] : places) {
    x = sizes ? std::log2(value) : static_cast<double>(count);
    const bool room = c.x.ticks.empty() || !sizes ||
                      x - c.x.ticks.back().first >
                          std::log2(1.0 * places.rbegin()->first / places.begin()->first) / 11;
    if (room && (sizes || count % (places.size() / 20 + 1) == 0))
      c.x.ticks.emplace_back(x, sizes ? format_bytes(value) : std::to_string(value));
    ++count;
  }
  c.x.low = places.begin()->second - 0.4;
  c.x.high = places.rbegin()->second + 0.4;

  double lowest_top = INFINITY;
  int colour = 0;
  for (const auto& [title, points] : curves) {
    if (colour == most_series) break;
    series line{title, {}, colour};
    series sure{"", {}, colour, stroke::none, marker::dot};
    series doubtful{"", {}, colour++, stroke::none, marker::ring};
    double top = 0;
    for (const auto& [value, e] : points) {
      line.points.push_back({places[value], e->bytes_per_second.value_or(0) / 1e9});
      (e->doubts.empty() ? sure : doubtful).points.push_back(line.points.back());
      top = std::max(top, line.points.back().y);
    }
    c.y.high = std::max(c.y.high, 1.12 * top);
    lowest_top = std::min(lowest_top, top);
    if (!doubtful.points.empty())
      c.footnote = "Open markers are results with a warning, such as data in cache. ";
    c.data.insert(c.data.end(), {line, sure, doubtful});
  }
  if (c.y.high > 10 * lowest_top) c.y = decades(c.y.title, lowest_top / 5, c.y.high);
  if (curves.size() > most_series)
    c.footnote += fmt::format("{} of {} curves are shown.", most_series, curves.size());
  return c;
}

}  // namespace

chart cascade_chart(const problem_findings& problem) {
  const size_t platforms = problem.platforms.size();
  chart c{problem.name,
          {"Number of machines, from each variant's best to its worst", 0.7, platforms + 0.3},
          {"Application efficiency (%)", 0, 108}};
  c.height = 280;
  for (size_t n = 1; n <= platforms; n += platforms / 20 + 1)
    c.x.ticks.emplace_back(n, std::to_string(n));
  for (size_t i = 0; i < std::min(most_series, problem.variants.size()); ++i) {
    const auto& v = problem.variants[i];
    std::vector<double> sorted;
    sorted.reserve(platforms);
    for (const auto& cell : v.cells) sorted.push_back(cell.application);
    std::sort(sorted.rbegin(), sorted.rend());
    series each{v.name + (v.doubts.empty() ? "" : " (see warnings)"),
                {},
                static_cast<int>(i),
                stroke::solid,
                marker_for(i)};
    series together{"", {}, each.colour, stroke::dashed};
    for (std::ptrdiff_t n = 1; n <= std::ssize(sorted); ++n) {
      each.points.push_back({static_cast<double>(n), 100 * sorted[n - 1]});
      together.points.push_back(
          {static_cast<double>(n), 100 * portability({sorted.begin(), sorted.begin() + n})});
    }
    c.data.insert(c.data.end(), {together, each});
  }
  c.footnote =
      "Solid: efficiency on the n-th best machine. Dashed: portability over the best n machines.";
  if (problem.variants.size() > most_series)
    c.footnote += fmt::format(" The best {} variants are shown.", most_series);
  return c;
}

std::vector<chart> roofline_charts(const report_data& all) {
  std::map<size_t, roofline_machine> machines;
  for (const auto& [run, places] : all.runs) {
    for (auto& m : roofline_machines(run)) {
      const size_t place = places[m.platform];
      m.name = all.platforms[place].label;
      const auto [entry, is_new] = machines.emplace(place, m);
      if (!is_new)
        entry->second.cases.insert(entry->second.cases.end(), m.cases.begin(), m.cases.end());
    }
  }
  std::vector<chart> charts;
  std::vector<roofline_machine> together;
  for (const auto& [place, m] : machines) {
    if (together.size() == most_series) break;
    charts.push_back(roofline_chart({m}));
    charts.back().title = "Roofline of " + m.name;
    together.push_back({m.name, m.basis, m.limits, {}});
    together.back().limits.bandwidth = {m.limits.bandwidth.back()};
  }
  if (together.size() > 1) {
    charts.insert(charts.begin(), roofline_chart(together));
    charts.front().title = "Main-memory and compute roofs";
    charts.front().footnote =
        machines.size() > most_series
            ? fmt::format("The first {} of {} machines are shown.", most_series, machines.size())
            : "";
  }
  for (auto& c : charts) c.height = 360;
  return charts;
}

std::vector<chart> sweep_charts(const report_data& all) {
  std::vector<chart> charts;
  for (const std::string name : {"halo", "pad", "size"}) {
    std::map<std::string, sweep> sweeps;
    for (const auto& e : all.entries) {
      const auto place = place_on(e, name);
      if (place && e.bytes_per_second)
        sweeps[e.problem(name)][all.platforms[e.platform].label + ": " + e.variant][*place] = &e;
    }
    for (auto& [problem, curves] : sweeps) {
      std::erase_if(curves, [](const auto& curve) { return curve.second.size() < 3; });
      if (!curves.empty()) charts.push_back(sweep_chart(problem, name, curves));
    }
  }
  return charts;
}

}  // namespace rafter
