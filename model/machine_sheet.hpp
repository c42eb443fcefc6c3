#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <string_view>
#include "rafter/model/machine.hpp"

namespace rafter {

struct figure_definition {
  std::string name;
  double least;
  double most;
  bool whole = false;
};

/// Every figure that a sheet may hold. The ranges keep all arithmetic on them finite.
const std::vector<figure_definition>& figure_definitions();

struct sourced_figure {
  double value = 0;
  std::string source;  ///< For an estimate, what it is estimated from.
  bool estimate = false;
};

/// What is published about a machine, which need not be at hand. docs/machines.md has the names.
struct machine_sheet {
  std::string name;
  std::string title;
  std::map<std::string, sourced_figure, std::less<>> figures;

  bool gpu() const { return figures.contains("multiprocessors"); }
  std::optional<double> find(std::string_view figure_name) const;

  /// Whether any roof is an estimate.
  bool has_estimated_roofs() const;

  // These throw input_error, which names a figure that the sheet lacks.
  double need(std::string_view figure_name) const;
  machine facts() const;
  /// Main memory's roof is the published triad, or else the datasheet's peak.
  roofs limits() const;
};

/// The text of a file in model/data, which is compiled in; empty if there is no such file.
std::string_view data_file(std::string_view name);

}  // namespace rafter
