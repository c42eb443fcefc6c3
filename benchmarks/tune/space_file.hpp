#pragma once

#include <string>

#include <ostream>
#include "rafter/benchmarks/support/output.hpp"
#include "rafter/model/space/search_space.hpp"

namespace rafter {

/// A file in Kernel Tuner's T1 format, or else a built-in space's name. Throws input_error.
space_definition read_space(const std::string& name_or_path);

/// What an expression gives, as a parameter's values: a list's items, or the one value.
python::list values_of(const std::string& expression);

/// As CSV, line by line, since there may be millions.
void list_configurations(std::ostream& out, const search_space& space);

output space_output(const search_space& space, const space_definition& definition, double seconds);

}  // namespace rafter
