#include "rafter/benchmarks/predict/views.hpp"

#include <fmt/format.h>

#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

std::string figure_text(const machine_sheet& m, const std::string& name) {
  const auto found = m.figures.find(name);
  if (found == m.figures.end()) return "";
  return fmt::format("{}{:.10g}", found->second.estimate ? "~" : "", found->second.value);
}

std::string overview(const std::vector<machine_sheet>& machines) {
  text_table table({"name", "machine", "peak GB/s", "triad", "f32 Gflop/s", "f64", "GiB"}, 2);
  for (const auto& m : machines) {
    std::vector<std::string> cells{m.name, m.title};
    for (const auto* name : {"peak_GBps", "triad_GBps", "f32_Gflops", "f64_Gflops", "memory_GiB"})
      cells.push_back(figure_text(m, name));
    table.add_row(cells);
  }
  return table.str() +
         "~ marks an estimate. Add --machine NAME to see all figures of one machine, with their "
         "sources.\n";
}

std::string details(const machine_sheet& m) {
  text_table table({"figure", "value"}, 1);
  for (const auto& definition : figure_definitions()) {
    if (m.find(definition.name))
      table.add_row({definition.name, figure_text(m, definition.name)},
                    m.figures.at(definition.name).source);
  }
  return wrapped(m.name + ": " + m.title) + table.str() + "~ marks an estimate.\n";
}

}  // namespace

output machines_output(const std::vector<machine_sheet>& machines) {
  records rows{{"machine", "figure", "value", "estimate", "source"}, {}};
  json_writer json;
  json.object([&] {
    json.key("machines").array(machines, [&](const machine_sheet& m) {
      json.object([&] {
        json.member("name", m.name);
        json.member("title", m.title);
        std::map<std::string, std::vector<std::string>> sources;
        std::map<std::string, std::vector<std::string>> estimates;
        for (const auto& [name, f] : m.figures) {
          json.member(name, f.value);
          (f.estimate ? estimates : sources)[f.source].push_back(name);
          rows.rows.push_back({m.name, name, f.value, f.estimate, f.source});
        }
        json.member("sources", sources);
        json.member("estimates", estimates);
      });
    });
  });
  return {machines.size() == 1 ? details(machines[0]) : overview(machines), json.str(), rows.csv()};
}

}  // namespace rafter
