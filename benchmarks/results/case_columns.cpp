#include "rafter/benchmarks/results/case_columns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {

word_list shared_labels(const case_group& cases) {
  word_list shared = cases.front()->labels;
  for (const auto* c : cases)
    std::erase_if(shared,
                  [&](const auto& label) { return std::ranges::count(c->labels, label) == 0; });
  return shared;
}

word_list own_labels(const case_result& c, const word_list& shared) {
  word_list own = c.error ? word_list{"FAILED"} : c.labels;
  std::erase_if(own, [&](const auto& label) { return std::ranges::count(shared, label) > 0; });
  return own;
}

std::string site_axes_of(const case_result& c) {
  std::string key;
  for (const auto& a : c.axes) key += is_site(a.name) ? a.name : "";
  return key;
}

column axis_column(const case_result& example, const std::string& name) {
  const auto is_word = [&](const axis& a) {
    return a.name == name && std::holds_alternative<std::string>(a.value);
  };
  const bool word =
      name == "kernel" || std::any_of(example.axes.begin(), example.axes.end(), is_word);
  return {name, word ? text_table::left : text_table::right,
          [name](const auto& c) { return value_on(c, name); }};
}

column figure_column(std::string title, const std::function<std::string(const counters&)>& format) {
  return {std::move(title), text_table::right,
          [format](const case_result& c) { return c.error ? "" : format(c.median().values); }};
}

column rate_column(std::string title, const char* counter) {
  return figure_column(std::move(title),
                       [counter](const auto& v) { return gigabytes(v.at(counter)); });
}

column best_column(const char* counter) {
  return {"best", text_table::right,
          [counter](const auto& c) { return c.error ? "" : gigabytes(c.best_rate(counter)); }};
}

column time_column() {
  return {"time", text_table::right,
          [](const auto& c) { return c.error ? "" : format_seconds(c.median().seconds); }};
}

column spread_column() {
  return {"spread", text_table::right, [](const auto& c) {
            // One or two samples would pass for steady.
            return c.error ? "" : c.repetitions.size() < 3 ? "-" : percent(spread(c.times()));
          }};
}

void add_roof_columns(std::vector<column>& to) {
  to.push_back(figure_column("traffic", [](const auto& v) {
    return fmt::format("{:.2f}x", v.at("moved_bytes") / v.at("useful_bytes"));
  }));
  to.push_back(
      figure_column("of roof", [](const auto& v) { return percent(v.at("roofline_efficiency")); }));
}

text_table table_of(const std::vector<column>& columns) {
  text_table table;
  for (const auto& c : columns) table.add_column(c.title, c.side);
  return table;
}

word_list cells_of(const std::vector<column>& columns, const case_result& c) {
  word_list cells;
  cells.reserve(columns.size());
  for (const auto& col : columns) cells.push_back(col.cell(c));
  return cells;
}

std::string rows_of(const case_group& cases, const std::vector<column>& columns) {
  auto table = table_of(columns);
  const auto shared = shared_labels(cases);
  for (const auto* c : cases)
    table.add_row(cells_of(columns, *c), joined(own_labels(*c, shared), " "));
  return table.str();
}

}  // namespace rafter
