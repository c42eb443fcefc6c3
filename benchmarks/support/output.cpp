#include "rafter/benchmarks/support/output.hpp"

#include <fmt/format.h>

#include "rafter/benchmarks/support/units.hpp"

namespace rafter {

std::string csv_cell(std::string cell) {
  cell = valid_utf8(cell);
  if (cell.find_first_of("=+-@\t\r") == 0 && !(cell[0] == '-' && to_number(cell)))
    cell.insert(0, 1, '\'');
  if (cell.find_first_of(",\"\r\n") == std::string::npos) return cell;
  return '"' + replaced(cell, "\"", "\"\"") + '"';
}

std::string csv_line(const std::vector<std::string>& cells) {
  std::vector<std::string> safe;
  safe.reserve(cells.size());
  for (const auto& cell : cells) safe.push_back(csv_cell(cell));
  return joined(safe, ",") + '\n';
}

void records::write(json_writer& json) const {
  json.array(rows, [&](const auto& row) {
    json.object([&] {
      for (size_t c = 0; c < names.size(); ++c) json.member(names[c], row[c]);
    });
  });
}

std::string records::csv() const {
  const auto spell = []<class T>(const T& value) -> std::string {
    if constexpr (std::is_same_v<T, std::monostate>) {
      return "";
    } else {
      return fmt::format("{}", value);
    }
  };
  auto text = csv_line(names);
  for (const auto& row : rows) {
    std::vector<std::string> cells;
    cells.reserve(row.size());
    for (const auto& value : row) cells.push_back(std::visit(spell, value));
    text += csv_line(cells);
  }
  return text;
}

}  // namespace rafter
