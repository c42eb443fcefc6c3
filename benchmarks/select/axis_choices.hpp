#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "rafter/benchmarks/core/benchmark_case.hpp"
#include "rafter/benchmarks/core/catalogue.hpp"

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

/// What a case takes from a user's file, if anything.
struct case_input {
  std::shared_ptr<const sparse_pattern> pattern;
  std::shared_ptr<const sparse_matrix> matrix;
};

/// Multiplies a variant by the axes that need no compiling, and by the user's `settings`, each a
/// list of values for one parameter. `visit` gets each case, and why it makes no sense if so.
void expand(const catalogue& from, const variant& v, const axis_choices& choices,
            const std::vector<std::vector<axis>>& settings, const case_input& input,
            const std::function<void(benchmark_case, const std::string& objection)>& visit);

}  // namespace rafter
