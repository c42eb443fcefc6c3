#include <fmt/format.h>

#include <algorithm>

#include "rafter/benchmarks/report/acceptance.hpp"
#include "rafter/benchmarks/report/page_parts.hpp"

namespace rafter {
namespace {

std::string acceptance_verdict(const acceptance& a) {
  const auto failed =
      std::ranges::count_if(a.nodes, [](const auto& n) { return !n.faults.empty(); });
  if (failed > 0)
    return fmt::format("Not accepted: {} of {} failed.", failed, counted(a.nodes.size(), "node"));
  return a.nodes.size() == 1 ? "Accepted: the node passed."
                             : fmt::format("Accepted: all {} nodes passed.", a.nodes.size());
}

std::string acceptance_terms(const acceptance& a) {
  auto text = fmt::format(
      "score and triad are fractions of the offer's. Each must be at least {:g}, and the scores "
      "must lie within {:g}% of their mean.",
      1 - a.limits.tolerance, 100 * a.limits.spread);
  if (a.nodes.size() > 1 && a.mean > 0)
    text += fmt::format(" The mean of all is {:.3f}, and the furthest is {:.1f}% from it.", a.mean,
                        100 * a.spread);
  return text;
}

/// Those that failed come first, and then the slowest.
cell_table node_table(const acceptance& a) {
  auto nodes = a.nodes;
  std::ranges::stable_sort(nodes, {},
                           [](const auto& n) { return std::pair(n.faults.empty(), n.ratio); });
  const auto figure = [](const std::optional<double>& ratio) {
    return ratio ? fmt::format("{:.3f}", *ratio) : "-";
  };
  cell_table table{{"host", "file", "verdict", "score", "triad"}, 3, {}};
  for (const auto& n : nodes)
    table.rows.push_back({n.host, n.file,
                          n.faults.empty() ? "passed" : "failed: " + joined(n.faults, "; "),
                          figure(n.ratio), figure(n.triad_ratio)});
  return table;
}

std::string acceptance_text(const acceptance& a) {
  const auto [titles, words, rows] = node_table(a);
  text_table table({"host", "file", "score", "triad"}, 2);
  size_t shown = 0;
  for (; shown < rows.size() && (shown < 10 || rows[shown][2] != "passed"); ++shown) {
    const auto& row = rows[shown];
    table.add_row({shortened(row[0], 24), shortened(row[1], 32), row[3], row[4]}, row[2]);
  }
  auto text = wrapped("Delivered nodes, against the offer " + printable(a.offer)) + table.str();
  if (shown < rows.size())
    text += fmt::format("  {} passed.\n", counted(rows.size() - shown, "more node"));
  text += wrapped(acceptance_terms(a));
  for (const auto& warning : a.warnings) text += wrapped("Warning: " + printable(warning));
  return text + acceptance_verdict(a) + '\n';
}

}  // namespace

output acceptance_output(const acceptance& result) {
  records nodes{{"host", "file", "ratio", "triad_ratio", "accepted", "reason"}, {}};
  for (const auto& n : result.nodes)
    nodes.rows.push_back({n.host, n.file, maybe(n.ratio), maybe(n.triad_ratio), n.faults.empty(),
                          joined(n.faults, "; ")});
  json_writer json;
  json.object([&] {
    json.member("accepted", result.accepted());
    json.member("offer", result.offer);
    json.member("tolerance", result.limits.tolerance);
    json.member("allowed_spread", result.limits.spread);
    json.member("spread", result.spread);
    nodes.write(json.key("nodes"));
    json.member("warnings", result.warnings);
  });
  return {acceptance_text(result), json.str(), nodes.csv()};
}

std::string acceptance_markdown(const acceptance& result) {
  auto text = fmt::format(
      "## {}\n\nThe offer is {}.\n\n| host | file | verdict | score | triad |\n| --- | --- | --- | "
      "---: | ---: |\n",
      acceptance_verdict(result), markdown_code(result.offer));
  for (const auto& row : node_table(result).rows)
    text +=
        fmt::format("| {} | {} | {} | {} | {} |\n", markdown_code(row[0]), markdown_code(row[1]),
                    row[2] == "passed" ? row[2] : markdown_code(row[2]), row[3], row[4]);
  text += '\n' + acceptance_terms(result) + '\n';
  for (const auto& warning : result.warnings) text += "\nWarning: " + markdown_code(warning) + '\n';
  return text;
}

std::string acceptance_html(const acceptance& result) {
  page_parts page;
  page.heading("h1", acceptance_verdict(result));
  page.paragraph("The offer is " + result.offer + ". In the table, " + acceptance_terms(result));
  for (const auto& warning : result.warnings) page.paragraph("Warning: " + warning);
  page.table(node_table(result));
  return html_page("rafter accept", page.html());
}

}  // namespace rafter
