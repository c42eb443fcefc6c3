#pragma once

#include <string>
#include <variant>
#include <vector>

#include "rafter/benchmarks/support/json.hpp"

namespace rafter {

/// One answer, in each format.
struct output {
  std::string table;
  std::string json;
  std::string csv;
};

/// Text that a spreadsheet would take for a formula gets a leading apostrophe.
std::string csv_cell(std::string cell);
std::string csv_line(const std::vector<std::string>& cells);

/// Rows that JSON and CSV carry alike.
struct records {
  /// An empty one is null in JSON.
  using cell = std::variant<std::monostate, std::string, double, int64_t, bool>;

  std::vector<std::string> names;
  std::vector<std::vector<cell>> rows;

  /// As an array of objects.
  void write(json_writer& json) const;
  std::string csv() const;
};

}  // namespace rafter
