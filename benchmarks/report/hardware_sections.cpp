#include <utility>

#include "rafter/benchmarks/core/curves.hpp"
#include "rafter/benchmarks/core/sustained.hpp"
#include "rafter/benchmarks/report/page_parts.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

struct measured_platform {
  std::string label;
  const machine* facts;  ///< Of one rank.
  case_group cases;
};

/// A figure for each seven, which is as many as can be told apart.
std::vector<chart> charts_in_sevens(
    const std::vector<curve>& curves,
    const std::function<chart(const std::vector<curve>&)>& draw_some) {
  std::vector<chart> charts;
  for (auto first = curves.begin(); first < curves.end();
       first += std::min<std::ptrdiff_t>(7, curves.end() - first))
    charts.push_back(draw_some({first, first + std::min<std::ptrdiff_t>(7, curves.end() - first)}));
  return charts;
}

/// A machine's only curve has that machine's name.
void name_curves(std::vector<curve>& to, const std::vector<curve>& own, const std::string& label) {
  for (const auto& c : own)
    to.push_back({shortened(label, 36) + (own.size() > 1 ? ": " + c.name : ""), c.cases});
}

void add_scaling(page_parts& page, const std::vector<measured_platform>& all) {
  std::vector<curve> curves;
  cell_table table{
      {"machine", "case", "threads for 90% of the best", "best GB/s", "with threads"}, 2, {}};
  for (const auto& on : all) {
    const auto own = scaling_curves(on.cases);
    name_curves(curves, own, on.label);
    for (const auto& c : own)
      table.rows.push_back({on.label, c.name, std::to_string(threads_of(saturating(c))),
                            gigabytes(peak_of(c).median().values.at(metric::bytes_per_second)),
                            std::to_string(threads_of(peak_of(c)))});
  }
  if (curves.empty()) return;
  page.heading("h2", "Scaling over cores");
  page.table(table);
  page.figures(charts_in_sevens(curves, scaling_chart), 3);
}

void add_latency(page_parts& page, const std::vector<measured_platform>& all) {
  std::vector<curve> curves;
  cell_table table{{"machine", "a load from memory", "on pages of", "a launch with its fence",
                    "data moved in that time"},
                   1,
                   {}};
  for (const auto& on : all) {
    name_curves(curves, latency_curves(on.cases), on.label);
    std::vector<std::string> row{on.label, "-", "-", "-", "-"};
    for (const auto* c : on.cases) {
      if (c->error || c->has_site() || c->family != "latency") continue;
      const auto [seconds, values, by_rank] = c->median();
      if (c->has(metric::break_even_bytes)) {
        row[3] = format_seconds(seconds);
        row[4] = format_bytes(values.at(metric::break_even_bytes));
      } else if (!c->shape.empty() && level_of_chase(*c, {}, *on.facts) == "memory") {
        row[1] = format_seconds(seconds);
        row[2] = c->has(metric::page_bytes) ? format_bytes(values.at(metric::page_bytes)) : "-";
      }
    }
    if (std::ranges::count(row, "-") < 4) table.rows.push_back(row);
  }
  if (table.rows.empty() && curves.empty()) return;
  page.heading("h2", "Latency");
  table.drop_columns_of("-");
  if (!table.rows.empty()) page.table(table);
  const machine* marked = all.size() == 1 ? all[0].facts : nullptr;
  page.figures(
      charts_in_sevens(curves, [&](const auto& some) { return latency_chart(some, marked); }), 3);
}

void add_nodes(page_parts& page, const std::vector<measured_platform>& all) {
  bool first = true;
  for (const auto& on : all) {
    for (const auto& [name, titles, rows] : node_matrices(on.cases)) {
      if (std::exchange(first, false)) page.heading("h2", "NUMA nodes");
      page.heading("h3", on.label + ": " + name);
      page.table({titles, 1, rows});
    }
  }
}

void add_transfers(page_parts& page, const std::vector<measured_platform>& all) {
  cell_table table{{"machine", "copy", "GB/s", "passes over the data in that time"}, 2, {}};
  for (const auto& on : all) {
    for (const auto* c : on.cases) {
      if (c->axis_text("host_memory").empty() || !c->has(metric::bytes_per_second)) continue;
      const auto values = c->median().values;
      table.rows.push_back({on.label, brief_name(*c),
                            gigabytes(values.at(metric::bytes_per_second)),
                            format_number(values.at(metric::roof_bytes_per_second) /
                                          values.at(metric::bytes_per_second))});
    }
  }
  if (table.rows.empty()) return;
  page.heading("h2", "Transfers between the host and the GPU");
  page.table(table);
}

}  // namespace

void add_hardware_sections(page_parts& page, const report_data& all) {
  std::vector<measured_platform> platforms;
  for (const auto& [run, places] : all.runs) {
    for (size_t p = 0; p < places.size() && !run.predicted; ++p) {
      const platform& on = run.platforms[p];
      platforms.push_back({all.platforms[places[p]].label,
                           on.ranks.empty() ? &on.facts : &on.ranks.front().facts,
                           cases_of(run, p)});
    }
  }
  std::vector<chart> courses;
  for (const auto& [run, places] : all.runs) {
    const auto rates = sustained_rates(cases_of(run), run.duration_seconds);
    if (!rates.empty())
      courses.emplace_back(sustained_chart(rates)).title +=
          " on " + all.platforms[places.front()].label;
  }
  if (!courses.empty()) page.heading("h2", "Sustained rates");
  page.figures(courses, 8);
  add_scaling(page, platforms);
  add_latency(page, platforms);
  add_nodes(page, platforms);
  add_transfers(page, platforms);
}

}  // namespace rafter
