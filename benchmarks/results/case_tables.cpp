#include "rafter/benchmarks/results/sections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "rafter/benchmarks/core/curves.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

using word_list = std::vector<std::string>;

bool has(const word_list& list, const std::string& name) {
  return std::ranges::count(list, name) > 0;
}

/// Failed cases have no metrics, so one that ran speaks for the table.
bool any_has(const case_group& cases, std::string_view metric) {
  return std::ranges::any_of(cases, [&](const auto* c) { return c->has(metric); });
}

/// Of fields or a matrix. The shapes of other cases are not grids, and are not shown.
bool on_fields(const case_result& c) { return !c.axis_text("type").empty() || !c.storage.empty(); }

word_list shared_labels(const case_group& cases) {
  word_list shared = cases.front()->labels;
  for (const auto* c : cases)
    std::erase_if(shared, [&](const auto& label) { return !has(c->labels, label); });
  return shared;
}

word_list own_labels(const case_result& c, const word_list& shared) {
  word_list own = c.error ? word_list{"FAILED"} : c.labels;
  std::erase_if(own, [&](const auto& label) { return has(shared, label); });
  return own;
}

std::string heading(const case_group& cases, const word_list& constant) {
  const case_result& first = *cases.front();
  word_list facts;
  for (const auto& name : constant) {
    if (name != "kernel" && name != "shape" && name != "size") facts.push_back(phrase(first, name));
  }
  const auto all = [&](const auto& member) {
    return std::ranges::all_of(cases, [&](const auto* c) { return c->*member == first.*member; });
  };
  if (on_fields(first) && all(&case_result::shape)) {
    facts.push_back(format_shape(first.shape) + (first.shape.size() == 1 ? " points" : ""));
  } else if (has(constant, "size")) {
    facts.push_back(phrase(first, "size") + (first.axis_text("type").empty() ? "" : " per field"));
  }
  if (first.has(metric::nonzeros) && all(&case_result::shape))
    facts.push_back(fmt::format("{:.0f} nonzeros", first.median().values.at(metric::nonzeros)));
  if (first.steps > 1 && all(&case_result::steps))
    facts.push_back(fmt::format("{} steps per call", first.steps));
  const auto title = has(constant, "kernel") ? first.family + "/" + first.kernel : first.family;
  const auto labels = shared_labels(cases);
  return "\n" + wrapped(title + (facts.empty() ? "" : ": " + joined(facts)) +
                        (labels.empty() ? "" : " [" + joined(labels) + "]"));
}

struct column {
  std::string title;
  std::function<std::string(const case_result&)> cell;
  text_table::align side = text_table::right;
};

column axis_column(const case_result& example, const std::string& name) {
  const bool word = name == "kernel" || std::ranges::any_of(example.axes, [&](const axis& a) {
                      return a.name == name && std::holds_alternative<std::string>(a.value);
                    });
  return {name == "matrix_format" ? "format"
          : name == "on_ranks"    ? "ranks"
                                  : name,
          [name](const auto& c) {
            return name == "on_ranks" && value_on(c, name).empty() ? "all" : value_on(c, name);
          },
          word ? text_table::left : text_table::right};
}

column metric_column(std::string title, const char* metric, std::string (*format)(double)) {
  return {std::move(title), [=](const case_result& c) {
            return c.has(metric) ? format(c.median().values.at(metric)) : "";
          }};
}

column redundancy_column() {
  return metric_column("redundant", metric::redundancy,
                       [](double share) { return fmt::format("{:.1f}%", 100 * share); });
}

std::string level_holding(int64_t bytes, const machine& m) {
  for (const auto& cache : m.caches) {
    if (bytes <= cache.bytes) return cache.name();
  }
  return "memory";
}

/// How much data there is, and where it lies.
void add_data_columns(std::vector<column>& to, const case_group& cases, const platform& on) {
  // Without a rate, it times single accesses to nodes, which each rank makes in its own data.
  const bool chases = !any_has(cases, metric::bytes_per_second) && cases.front()->shape.size() == 2;
  to.push_back({"data", [chases](const case_result& c) {
                  return format_bytes(chases ? 1.0 * c.shape[0] * c.shape[1]
                                             : 1.0 * c.footprint_bytes);
                }});
  const machine& one_rank = on.ranks.empty() ? on.facts : on.ranks.front().facts;
  if (chases)
    to.push_back({"from", [&](const auto& c) { return level_of_chase(c, cases, one_rank); },
                  text_table::left});
}

void add_figure_columns(std::vector<column>& to, const case_group& cases, const platform& on,
                        bool with_best) {
  const auto add = [&](std::string title, const char* metric, std::string (*format)(double)) {
    if (any_has(cases, metric)) to.push_back(metric_column(std::move(title), metric, format));
  };
  const auto add_figure = [&](const char* title, const char* needed, const auto& cell) {
    if (any_has(cases, needed))
      to.push_back({title, [=](const case_result& c) { return c.has(needed) ? cell(c) : ""; }});
  };
  const auto add_rate = [&](const char* title, const char* metric, bool and_best) {
    add(title, metric, gigabytes);
    if (and_best)
      add_figure("best", metric,
                 [metric](const auto& c) { return gigabytes(c.best_rate(metric)); });
  };
  const case_result& first = *cases.front();
  const bool predicted = on.backend == "predicted";
  const bool halos = std::ranges::any_of(
      cases, [](const auto* c) { return overlapped(*c) && c->axis_text("halo") != "0"; });
  // Spatter's rate, of which it reports the best.
  const bool by_accesses = !on_fields(first) && any_has(cases, metric::touched_bytes_per_second);

  if (halos) to.push_back(redundancy_column());
  add("pages", metric::page_bytes, format_bytes);
  add("roofline", metric::roofline_seconds, format_seconds);
  add("Hong-Kim", metric::hong_kim_seconds, format_seconds);
  if (!predicted)
    add_figure("time", metric::items_per_second,
               [](const auto& c) { return format_seconds(c.median().seconds); });
  if (!first.wording.rate_unit.empty())
    add(first.wording.rate_unit, metric::items_per_second,
        [](double rate) { return format_number(rate / 1e6); });
  if (std::ranges::any_of(cases, [](const auto* c) { return c->steps > 1; }))
    add("Gupdates/s", metric::items_per_second, gigabytes);
  if (any_has(cases, metric::nonzeros))
    add_figure("Gflop/s", metric::flops, [](const case_result& c) {
      return gigabytes(c.median().values.at(metric::flops) / c.median().seconds);
    });
  add_rate("GB/s", metric::bytes_per_second, with_best && !by_accesses);
  if (halos || by_accesses)
    add_rate("touched", metric::touched_bytes_per_second, with_best && by_accesses);
  add_figure("traffic", metric::moved_bytes, [](const auto& c) {
    const auto values = c.median().values;
    return fmt::format("{:.2f}x", values.at(metric::moved_bytes) / values.at(metric::useful_bytes));
  });
  add("of roof", metric::roofline_efficiency, percent);
  if (on.facts.peak_bytes_per_second && !by_accesses)
    add("of peak", metric::peak_efficiency, percent);
  add("W", metric::watts, format_number);
  add("GB/J", metric::bytes_per_joule, gigabytes);
  add_figure(predicted ? "error" : "spread", metric::items_per_second,
             [predicted](const case_result& c) -> std::string {
               // One or two samples would pass for steady.
               if (!predicted) return c.repetitions.size() < 3 ? "-" : percent(spread(c.times()));
               return c.has(metric::prediction_error)
                          ? "\u00b1" + percent(c.median().values.at(metric::prediction_error))
                          : "at most";
             });
}

/// The first case of each row gives its cells.
std::string table_of(const std::vector<column>& columns, const std::vector<case_group>& rows,
                     const std::function<std::string(const case_group&)>& remark) {
  text_table table;
  for (const auto& c : columns) table.add_column(c.title, c.side);
  for (const auto& row : rows) {
    word_list cells;
    for (const auto& c : columns) cells.push_back(c.cell(*row.front()));
    table.add_row(cells, remark(row));
  }
  return table.str();
}

/// A row for each case.
std::string case_table(const case_group& cases, const platform& on, bool with_best) {
  const auto [varying, constant] = split_axes(cases);
  const case_result& first = *cases.front();
  const bool shows_data = !on_fields(first) && !any_has(cases, metric::roofline_efficiency) &&
                          first.footprint_bytes > 0;
  std::vector<column> columns;
  for (const auto& name : varying) {
    if (name != "size" || !shows_data) columns.push_back(axis_column(*cases.back(), name));
    if (name == "layout" || name == "matrix_format")
      columns.push_back({"stored as", &case_result::storage, text_table::left});
    if (name == "size" && on_fields(first))
      columns.push_back({"fits",
                         [&](const auto& c) { return level_holding(c.footprint_bytes, on.facts); },
                         text_table::left});
  }
  if (shows_data) add_data_columns(columns, cases, on);
  add_figure_columns(columns, cases, on, with_best);

  const auto shared = shared_labels(cases);
  return heading(cases, constant) +
         table_of(columns, group_by(cases, &case_result::name), [&](const case_group& row) {
           return joined(own_labels(*row.front(), shared), " ");
         });
}

/// A row for each configuration, and for each kernel a rate with its share of a limit.
std::string sweep_table(const case_group& cases, const word_list& configuration, const char* rate,
                        const char* share) {
  const auto shared = shared_labels(cases);
  const auto key = [&](const case_result& c) { return values_on(c, configuration); };
  const auto cell_of = [&](const case_result& c) -> std::string {
    if (c.error) return "FAILED";
    const auto values = c.median().values;
    return (own_labels(c, shared).empty() ? "" : "*") + gigabytes(values.at(rate)) +
           (c.has(share) ? fmt::format(" {:>4}", percent(values.at(share))) : "");
  };
  std::vector<column> columns;
  columns.reserve(configuration.size() + 1);
  for (const auto& name : configuration) columns.push_back(axis_column(*cases.back(), name));
  columns.push_back(redundancy_column());
  for (const auto& same : group_by(cases, &case_result::kernel)) {
    std::map<std::string, std::string> cells;
    for (const auto* c : same) cells[key(*c)] = cell_of(*c);
    columns.push_back({same.front()->kernel, [=](const auto& c) mutable { return cells[key(c)]; }});
  }
  return table_of(columns, group_by(cases, key), [&](const case_group& row) {
    std::set<std::string> labels;
    for (const auto* c : row) {
      for (const auto& label : own_labels(*c, shared)) labels.insert(label);
    }
    return labels.empty() ? "" : "*" + joined({labels.begin(), labels.end()}, " ");
  });
}

std::string sweep_tables(const case_group& cases, const platform& on) {
  auto [configuration, constant] = split_axes(cases);
  std::erase(configuration, "kernel");
  const bool peak = on.facts.peak_bytes_per_second.has_value();
  auto text =
      heading(cases, constant) + "  GB/s counting each point once, and % of the roof\n" +
      sweep_table(cases, configuration, metric::bytes_per_second, metric::roofline_efficiency);
  if (peak || value_on(*cases.back(), "halo") != "0" || has(configuration, "halo")) {
    text += fmt::format("  GB/s counting halo points at every visit{}\n",
                        peak ? ", and % of the datasheet peak" : "") +
            sweep_table(cases, configuration, metric::touched_bytes_per_second,
                        metric::touched_peak_efficiency);
  }
  return text;
}

}  // namespace

std::string family_tables(const case_group& family, const platform& on, bool with_best) {
  const auto varying = split_axes(family).varying;
  const bool sweep = overlapped(*family.front()) && has(varying, "kernel") &&
                     (has(varying, "halo") || has(varying, "pad") || has(varying, "block"));
  // Kernels share a table only where they have few variants each, and a rate to compare.
  const bool small = family.front()->axis_text("order").empty() &&
                     family.front()->axis_text("layout").empty() && !has(varying, "size") &&
                     any_has(family, metric::bytes_per_second);
  word_list apart{"type", "fields", "order", "matrix"};
  if (!overlapped(*family.front())) apart.emplace_back("pad");
  if (sweep) apart.emplace_back("grid");
  if (!small && !sweep) apart.emplace_back("kernel");
  if (has(varying, "size") && !sweep)
    apart.insert(apart.end(), {"impl", "index", "layout", "grid", "matrix_format"});
  if (has(varying, "shape")) apart.emplace_back("shape");

  const auto table_key = [&](const case_result& c) {
    auto key = values_on(c, apart);
    for (const auto& a : c.axes) key += is_site(a.name) ? a.name : "";
    return key;
  };
  std::string text;
  for (const auto& cases : group_by(family, table_key))
    text += sweep ? sweep_tables(cases, on) : case_table(cases, on, with_best);
  return text + face_tables(family, on);
}

}  // namespace rafter
