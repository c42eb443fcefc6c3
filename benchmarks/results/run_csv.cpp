#include "rafter/benchmarks/results/run_csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "rafter/benchmarks/core/labels.hpp"
#include "rafter/benchmarks/support/output.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/benchmarks/support/utf8.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

constexpr std::array counter_columns{"bytes_per_second",
                                     "items_per_second",
                                     "useful_bytes",
                                     "moved_bytes",
                                     "flops",
                                     "roof_bytes_per_second",
                                     "roofline_efficiency",
                                     "peak_efficiency",
                                     "redundancy",
                                     "touched_bytes_per_second",
                                     "touched_peak_efficiency"};

std::string number(double value) { return fmt::format("{}", value); }

}  // namespace

std::string run_csv(const run_result& run) {
  // Columns keep their places for those who read by position, so the later ones come last.
  auto axis_columns = stored_axes();
  const std::vector later_axes(std::ranges::find(axis_columns, "stride"), axis_columns.end());
  axis_columns.resize(axis_columns.size() - later_axes.size());
  const std::vector<std::string> later_counters{"best_bytes_per_second", "page_bytes",
                                                "break_even_bytes", "prediction_error"};
  std::vector<std::string> titles{"name", "backend", "family", "kernel"};
  titles.insert(titles.end(), axis_columns.begin(), axis_columns.end());
  titles.insert(titles.end(), {"shape", "storage", "seconds", "spread"});
  titles.insert(titles.end(), counter_columns.begin(), counter_columns.end());
  titles.insert(titles.end(), {"label", "error"});
  const std::vector<std::string> models{"roofline_seconds", "hong_kim_seconds"};
  if (run.predicted) {
    *std::find(titles.begin(), titles.end(), "seconds") = "predicted_seconds";
    titles.insert(titles.end(), models.begin(), models.end());
  }
  for (const auto* later : {&later_axes, &later_counters})
    titles.insert(titles.end(), later->begin(), later->end());
  if (run.predicted) titles.emplace_back("prediction_error_basis");
  auto text = csv_line(titles);

  for (const auto& c : run.cases) {
    std::vector<std::string> cells{c.name, run.platforms[c.platform].backend, c.family, c.kernel};
    for (const auto& name : axis_columns) cells.push_back(c.axis_text(name));
    auto median = c.error ? repetition{} : c.median();
    if (c.has("bytes_per_second"))
      median.values["best_bytes_per_second"] = c.best_rate("bytes_per_second");
    const auto add_counter = [&](const std::string& name) {
      cells.push_back(median.values.contains(name) ? number(median.values.at(name)) : "");
    };
    cells.insert(cells.end(),
                 {format_shape(c.shape), c.storage, c.error ? "" : number(median.seconds),
                  c.error || run.predicted ? "" : number(spread(c.times()))});
    std::ranges::for_each(counter_columns, add_counter);
    auto labels = c.labels;
    if (run.partial && std::ranges::count(labels, "partial") == 0) labels.emplace_back("partial");
    cells.insert(cells.end(), {joined(labels, " "), c.error.value_or("")});
    if (run.predicted) std::ranges::for_each(models, add_counter);
    for (const auto& name : later_axes) cells.push_back(c.axis_text(name));
    std::ranges::for_each(later_counters, add_counter);
    if (run.predicted)
      cells.push_back(c.has("prediction_error")
                          ? prediction_error_basis(run.platforms[c.platform].facts.gpu)
                          : "");
    text += csv_line(cells);
  }
  return text;
}

std::string roofs_csv(const run_result& run) {
  auto text =
      csv_line({"backend", "device", "roof", "probe", "bytes_per_second", "flops_per_second"});
  for (const auto& p : run.platforms) {
    if (p.measured.bandwidth.empty()) continue;
    for (const auto& roof : p.measured.bandwidth) {
      text += csv_line(
          {p.backend, p.facts.name, roof.level, roof.probe, number(roof.bytes_per_second), ""});
    }
    text += csv_line({p.backend, p.facts.name, "f32", "multiply-add", "",
                      number(p.measured.f32_flops_per_second)});
    text += csv_line({p.backend, p.facts.name, "f64", "multiply-add", "",
                      number(p.measured.f64_flops_per_second)});
  }
  return text;
}

}  // namespace rafter
