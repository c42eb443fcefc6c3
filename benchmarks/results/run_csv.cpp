#include "rafter/benchmarks/results/run_text.hpp"

#include <algorithm>

#include "rafter/benchmarks/support/output.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {

std::string run_csv(const run_result& run) {
  records table;
  // A blank case gives the titles, which even a run without cases has.
  const auto cells_of = [&](const case_result& c) {
    std::vector<records::cell> cells;
    const auto add = [&](const std::string& title, records::cell value, bool known = true) {
      if (table.names.size() == cells.size()) table.names.push_back(title);
      cells.push_back(known ? std::move(value) : records::cell());
    };
    const platform& on = run.platforms[c.platform];
    const bool timed = !c.error && !c.repetitions.empty();
    auto median = timed ? c.median() : repetition{};
    add("name", c.name);
    add("backend", on.backend);
    add("family", c.family);
    add("kernel", c.kernel);
    for (const auto& name : stored_axes()) add(name, c.axis_text(name));
    add("shape", format_shape(c.shape));
    add("storage", c.storage);
    add(run.predicted ? "predicted_seconds" : "seconds", median.seconds, timed);
    add("spread", timed ? spread(c.times()) : 0, timed && !run.predicted);
    for (const auto& m : metric_table()) {
      if ((m.scope & (run.predicted ? in_runs | in_predictions : +in_runs)) != 0)
        add(m.name, median.values[m.name], c.has(m.name));
    }
    const bool moves = c.has(metric::bytes_per_second);
    add("best_bytes_per_second", moves ? c.best_rate(metric::bytes_per_second) : 0, moves);
    if (run.predicted)
      add("prediction_error_basis", prediction_error_basis(on.facts.gpu),
          c.has(metric::prediction_error));
    auto labels = c.labels;
    if (run.partial && std::ranges::count(labels, "partial") == 0) labels.emplace_back("partial");
    add("label", joined(labels, " "));
    add("error", c.error.value_or(""));
    return cells;
  };
  cells_of({});
  for (const auto& c : run.cases) table.rows.push_back(cells_of(c));
  return table.csv();
}

std::string roofs_csv(const run_result& run) {
  records table{{"backend", "device", "roof", "probe", "bytes_per_second", "flops_per_second"}};
  for (const auto& p : run.platforms) {
    if (p.measured.bandwidth.empty()) continue;
    for (const auto& [level, probe, rate] : p.measured.bandwidth)
      table.rows.push_back({p.backend, p.facts.name, level, probe, rate, {}});
    for (const int bytes : {4, 8})
      table.rows.push_back({p.backend, p.facts.name, "f" + std::to_string(8 * bytes),
                            "multiply-add", records::cell(), p.measured.flops_per_second(bytes)});
  }
  return table.csv();
}

}  // namespace rafter
