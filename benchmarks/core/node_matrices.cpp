#include <algorithm>

#include "rafter/benchmarks/core/curves.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {

std::vector<node_matrix> node_matrices(const case_group& cases) {
  const auto has_nodes = [](const case_result& c) {
    return !c.axis_text("cpu_node").empty() && !c.axis_text("memory_node").empty();
  };
  const auto place = [](const case_result& c) {
    return to_number(c.axis_text("memory_node")).value_or(0);
  };
  std::vector<node_matrix> all;
  for (const auto& [name, cells] :
       curves_along(cases, {"cpu_node", "memory_node"}, has_nodes, place, 1)) {
    const bool rates = cells.front()->has(metric::bytes_per_second);
    auto& matrix =
        all.emplace_back(node_matrix{name + (rates ? ", in GB/s" : ", in ns"), {"cores of"}});
    std::vector<std::string> memories;
    for (const auto* c : cells) {
      if (!memories.empty() && memories.back() == c->axis_text("memory_node")) continue;
      matrix.titles.push_back("memory " + memories.emplace_back(c->axis_text("memory_node")));
    }
    for (const auto& row : group_by(cells, [](const auto& c) { return c.axis_text("cpu_node"); })) {
      auto& added = matrix.rows.emplace_back(matrix.titles.size(), "-");
      added[0] = "node " + row.front()->axis_text("cpu_node");
      for (const auto* c : row)
        added[1 + (std::ranges::find(memories, c->axis_text("memory_node")) - memories.begin())] =
            c->has(metric::bytes_per_second)
                ? gigabytes(c->median().values.at(metric::bytes_per_second))
                : format_number(c->median().seconds * 1e9);
    }
  }
  return all;
}

}  // namespace rafter
