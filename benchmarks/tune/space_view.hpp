#pragma once

#include <ostream>

#include "rafter/benchmarks/support/output.hpp"
#include "rafter/model/space/search_space.hpp"

namespace rafter {

/// As CSV, line by line, since there may be millions.
void list_configurations(std::ostream& out, const search_space& space);

output space_output(const search_space& space, const space_definition& definition, double seconds);

}  // namespace rafter
