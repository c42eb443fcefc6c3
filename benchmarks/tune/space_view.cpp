#include "rafter/benchmarks/tune/space_file.hpp"

#include <fmt/format.h>

#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {

void list_configurations(std::ostream& out, const search_space& space) {
  std::vector<std::string> names;
  std::vector<std::vector<std::string>> cells;
  for (const auto& [name, values] : space.parameters()) {
    names.push_back(name);
    auto& column = cells.emplace_back();
    for (const auto& v : values) column.push_back(csv_cell(v.text()) + ',');
  }
  out << csv_line(names);
  std::string line;
  for (size_t c = 0; c < space.size() && out; ++c) {
    line.clear();
    for (size_t p = 0; p < cells.size(); ++p) line += cells[p][space.choice(c, p)];
    line.back() = '\n';
    out << line;
  }
}

output space_output(const search_space& space, const space_definition& definition, double seconds) {
  text_table table({"parameter", "values"}, 1);
  for (const auto& [name, values] : space.parameters()) {
    std::vector<std::string> texts;
    for (size_t i = 0; i < values.size(); ++i) {
      if (i < 40 || i + 40 >= values.size()) texts.push_back(values[i].text());
    }
    table.add_row({shortened(name, 32), std::to_string(values.size())},
                  shortened(joined(texts), 54));
  }
  auto text = table.str();
  for (const auto& condition : definition.conditions) text += wrapped("  if " + condition, 5);
  for (const auto& [name, limit] : definition.limits)
    text += wrapped("  with " + name + " = " + limit.text());
  const double all = space.cartesian();
  text += wrapped(fmt::format("{} of {:.15g} configurations are valid. Finding them took {}.",
                              space.size(), all, format_seconds(seconds)));

  const records row{{"cartesian", "valid", "seconds"},
                    {{all < 0x1p53 ? records::cell(static_cast<int64_t>(all)) : all,
                      static_cast<int64_t>(space.size()), seconds}}};
  json_writer json;
  json.object([&] {
    for (size_t c = 0; c < row.names.size(); ++c) json.member(row.names[c], row.rows[0][c]);
  });
  return {text, json.str(), row.csv()};
}

}  // namespace rafter
