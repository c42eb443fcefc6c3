#pragma once

#include <map>
#include <string>
#include <vector>

#include "rafter/benchmarks/core/catalogue.hpp"
#include "rafter/benchmarks/core/result.hpp"

namespace rafter {

/// The values that `all` stands for.
std::vector<std::string> all_values(const catalogue& from, const axis_definition& definition);

/// A variant's values on the axes that compiling fixes, other than the back end.
std::vector<axis> compiled_axes(const variant& v);

struct axis_choice {
  std::vector<axis> values;  ///< Checked, in their one spelling, and without repeats.
  bool all = false;
};

using axis_choices = std::map<std::string, axis_choice, std::less<>>;

/// Throws input_error for a value that the axis cannot take.
axis_choices parse_axes(const catalogue& from, const axis_options& options);

}  // namespace rafter
