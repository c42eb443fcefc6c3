#include "rafter/benchmarks/core/metrics.hpp"

#include <algorithm>
#include <numeric>

namespace rafter {

std::vector<metric_definition>& metric_table() {
#define RAFTER_METRIC_ROW(name, unit, samples, ranks, direction, scope) \
  {#name, unit, over_samples::samples, over_ranks::ranks, better::direction, scope},
  static std::vector<metric_definition> table{RAFTER_METRICS(RAFTER_METRIC_ROW)};
#undef RAFTER_METRIC_ROW
  return table;
}

metric_definition metric_named(std::string_view name) {
  const auto found = std::ranges::find(metric_table(), name, &metric_definition::name);
  return found == metric_table().end() ? metric_definition{std::string(name)} : *found;
}

counters combine_ranks(const std::vector<counters>& each) {
  std::map<std::string, std::vector<double>> by_metric;
  for (const auto& own : each) {
    for (const auto& [name, value] : own) by_metric[name].push_back(value);
  }
  counters all;
  for (const auto& [name, values] : by_metric) {
    if (values.size() < each.size()) continue;
    const auto m = metric_named(name);
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    all[name] = m.ranks == over_ranks::sum    ? sum
                : m.ranks == over_ranks::mean ? sum / static_cast<double>(values.size())
                : m.direction == better::more ? std::ranges::min(values)
                                              : std::ranges::max(values);
  }
  return all;
}

}  // namespace rafter
