#pragma once

#include <filesystem>

#include "rafter/benchmarks/report/inputs.hpp"
#include "rafter/benchmarks/support/sheet.hpp"

namespace rafter {

/// The figures of a user's table of times, rates or efficiencies. It points into the sheet.
struct result_table {
  struct cell {
    const sheet::row* row;
    size_t column;
    std::string platform, variant, problem;
    std::optional<quantity> figure;
  };

  std::vector<cell> cells;
  std::string corner;  ///< The title that speaks for all the figures.
  table_values by_columns = table_values::automatic;  ///< What the other titles say.
  bool is_long = false, lists_devices = false;
};

inline std::string stem_of(const input_file& file) {
  return std::filesystem::path(file.name).stem().string();
}
table_values values_in(const unit& u);
/// The first unit of a result in a title or a file's name.
unit unit_named(const std::string& text);
/// What a title or a file's name says that the numbers are. If it says two things, it says nothing.
table_values values_named(const std::string& text);

/// Decides what the figures are, unless `values` says, and adds an entry for each.
void add_figures(report_data& into, const input_file& file, const sheet& table, result_table found,
                 table_values values);

}  // namespace rafter
