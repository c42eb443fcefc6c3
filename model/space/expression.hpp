#pragma once

#include <string>
#include <vector>

#include "rafter/model/space/value.hpp"

namespace rafter::python {

inline constexpr int max_nesting = 100;
inline constexpr int max_height = 500;

/// A parsed Python expression. It can compute values and do nothing else.
struct expression {
  enum class form {
    constant,
    variable,       ///< `slot` is its place among the names.
    binary,         ///< `operators[0]` on two parts.
    comparison,     ///< A chain, with an operator between each two parts.
    both,           ///< and
    either,         ///< or
    negation,       ///< not
    choice,         ///< Parts: then, test, else.
    display,        ///< A list.
    comprehension,  ///< Parts: item, source, tests. A second `for` is a `flatten` around the first.
    flatten,
    subscript,
    slice,  ///< Parts: whole, start, stop, step. An empty list stands for one that is left out.
    call,   ///< `constant` is the function's name.
  };

  form kind = form::constant;
  std::vector<expression> parts;
  std::vector<op> operators;
  value constant;
  size_t slot = 0;
  int height = 1;

  /// `variables` has a value for each name. Comprehensions append theirs for a while.
  value evaluate(list& variables, allowance& effort) const;
};

/// Throws input_error, which begins with the column, for bad syntax or a name not in `names`.
expression parse(const std::string& text, const std::vector<std::string>& names);

/// Parses and evaluates an expression without names.
value evaluate(const std::string& text);

}  // namespace rafter::python
