#include "rafter/benchmarks/results/case_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "rafter/benchmarks/results/case_columns.hpp"
#include "rafter/benchmarks/results/probe_tables.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

bool has(const word_list& list, const std::string& name) {
  return std::find(list.begin(), list.end(), name) != list.end();
}

bool overlapped(const case_result& c) { return !c.axis_text("halo").empty(); }

std::string heading(const case_group& cases, const word_list& constant) {
  const case_result& first = *cases.front();
  word_list facts;
  for (const auto& name : constant) {
    if (name != "kernel" && name != "shape" && name != "size") facts.push_back(phrase(first, name));
  }
  const auto all = [&](const auto& member) {
    return std::all_of(cases.begin(), cases.end(),
                       [&](const auto* c) { return c->*member == first.*member; });
  };
  if (all(&case_result::shape)) {
    facts.push_back(format_shape(first.shape) + (first.shape.size() == 1 ? " points" : ""));
  } else if (has(constant, "size")) {
    facts.push_back(phrase(first, "size") + " per field");
  }
  if (first.steps > 1 && all(&case_result::steps))
    facts.push_back(fmt::format("{} steps per call", first.steps));
  const auto title = has(constant, "kernel") ? first.family + "/" + first.kernel : first.family;
  const auto labels = shared_labels(cases);
  return "\n" + wrapped(fmt::format("{}: {}{}", title, joined(facts),
                                    labels.empty() ? "" : " [" + joined(labels) + "]"));
}

std::string level_holding(int64_t bytes, const machine& m) {
  for (const auto& cache : m.caches) {
    if (bytes <= cache.bytes) return cache.name();
  }
  return "memory";
}

column redundancy_column() {
  return figure_column(
      "redundant", [](const auto& v) { return fmt::format("{:.1f}%", 100 * v.at("redundancy")); });
}

std::vector<column> figure_columns(const case_group& cases, const platform& on, bool with_best) {
  const auto any = [&](const auto& test) { return std::any_of(cases.begin(), cases.end(), test); };
  const bool halos =
      any([](const auto* c) { return overlapped(*c) && c->axis_text("halo") != "0"; });
  std::vector<column> columns;
  if (halos) columns.push_back(redundancy_column());
  const bool predicted = on.backend == "predicted";
  for (const std::string model : {"roofline", "hong_kim"}) {
    if (!predicted || !cases.front()->median().values.contains(model + "_seconds")) continue;
    columns.push_back(
        figure_column(model == "roofline" ? model : "Hong-Kim",
                      [model](const auto& v) { return format_seconds(v.at(model + "_seconds")); }));
  }
  if (!predicted) columns.push_back(time_column());
  if (cases.front()->kernel == "lbm") {
    columns.push_back(figure_column(
        "MLUP/s", [](const auto& v) { return format_number(v.at("items_per_second") / 1e6); }));
  }
  if (any([](const auto* c) { return c->steps > 1; })) {
    columns.push_back(figure_column(
        "Gupdates/s", [](const auto& v) { return gigabytes(v.at("items_per_second")); }));
  }
  columns.push_back(rate_column("GB/s", "bytes_per_second"));
  if (with_best) columns.push_back(best_column("bytes_per_second"));
  if (halos) columns.push_back(rate_column("touched", "touched_bytes_per_second"));
  add_roof_columns(columns);
  if (on.facts.peak_bytes_per_second) {
    columns.push_back(
        figure_column("of peak", [](const auto& v) { return percent(v.at("peak_efficiency")); }));
  }
  columns.push_back(!predicted ? spread_column() : figure_column("error", [](const auto& v) {
    return v.contains("prediction_error") ? "\u00b1" + percent(v.at("prediction_error"))
                                          : "at most";
  }));
  return columns;
}

/// A row for each case.
std::string case_table(const case_group& cases, const platform& on, bool with_best) {
  const auto [varying, constant] = split_axes(cases);
  std::vector<column> columns;
  for (const auto& name : varying) {
    columns.push_back(axis_column(*cases.back(), name));
    if (name == "layout")
      columns.push_back({"stored as", text_table::left, [](const auto& c) { return c.storage; }});
    if (name == "size") {
      columns.push_back({"fits", text_table::left, [&](const auto& c) {
                           return level_holding(c.footprint_bytes, on.facts);
                         }});
    }
  }
  const auto figures = figure_columns(cases, on, with_best);
  columns.insert(columns.end(), figures.begin(), figures.end());

  return heading(cases, constant) + rows_of(cases, columns);
}

/// A row for each configuration, and for each kernel a rate with its share of a limit.
std::string sweep_table(const case_group& cases, const word_list& configuration, const char* rate,
                        const char* share) {
  std::vector<column> columns;
  columns.reserve(configuration.size() + 1);
  for (const auto& name : configuration) columns.push_back(axis_column(*cases.back(), name));
  columns.push_back(redundancy_column());
  auto table = table_of(columns);
  word_list kernels;
  for (const auto& same : group_by(cases, [](const auto& c) { return c.kernel; })) {
    table.add_column(kernels.emplace_back(same.front()->kernel), text_table::right);
  }

  const auto shared = shared_labels(cases);
  for (const auto& row :
       group_by(cases, [&](const auto& c) { return values_on(c, configuration); })) {
    auto cells = cells_of(columns, *row.front());
    cells.resize(columns.size() + kernels.size());
    std::set<std::string> labels;
    for (const auto* c : row) {
      auto& cell = cells[columns.size() +
                         (std::find(kernels.begin(), kernels.end(), c->kernel) - kernels.begin())];
      const auto own = own_labels(*c, shared);
      labels.insert(own.begin(), own.end());
      if (c->error) {
        cell = "FAILED";
        continue;
      }
      const auto values = c->median().values;
      cell = (own.empty() ? "" : "*") + gigabytes(values.at(rate));
      if (values.contains(share)) cell += fmt::format(" {:>4}", percent(values.at(share)));
    }
    table.add_row(cells, labels.empty() ? "" : "*" + joined({labels.begin(), labels.end()}, " "));
  }
  return table.str();
}

std::string sweep_tables(const case_group& cases, const platform& on) {
  auto [configuration, constant] = split_axes(cases);
  std::erase(configuration, "kernel");
  const bool peak = on.facts.peak_bytes_per_second.has_value();
  auto text = heading(cases, constant) + "  GB/s counting each point once, and % of the roof\n" +
              sweep_table(cases, configuration, "bytes_per_second", "roofline_efficiency");
  if (peak || value_on(*cases.back(), "halo") != "0" || has(configuration, "halo")) {
    text +=
        fmt::format("  GB/s counting halo points at every visit{}\n",
                    peak ? ", and % of the datasheet peak" : "") +
        sweep_table(cases, configuration, "touched_bytes_per_second", "touched_peak_efficiency");
  }
  return text;
}

}  // namespace

std::string family_tables(const case_group& family, const platform& on, bool with_best) {
  if (family.front()->axis_text("type").empty()) return probe_tables(family, on, with_best);
  const auto varying = split_axes(family).varying;
  const bool sweep = overlapped(*family.front()) && has(varying, "kernel") &&
                     (has(varying, "halo") || has(varying, "pad") || has(varying, "block"));
  // Kernels share a table only where they have few variants each.
  const bool small = family.front()->axis_text("order").empty() && !has(varying, "size");
  word_list apart{"type", "fields", "order"};
  if (!overlapped(*family.front())) apart.emplace_back("pad");
  if (sweep) apart.emplace_back("grid");
  if (!small && !sweep) apart.emplace_back("kernel");
  if (has(varying, "size") && !sweep)
    apart.insert(apart.end(), {"impl", "index", "layout", "grid"});
  if (has(varying, "shape")) apart.emplace_back("shape");

  std::string text;
  for (const auto& cases :
       group_by(family, [&](const auto& c) { return values_on(c, apart) + site_axes_of(c); })) {
    text += sweep ? sweep_tables(cases, on) : case_table(cases, on, with_best);
  }
  return text;
}

}  // namespace rafter
