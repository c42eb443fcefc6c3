#pragma once

#include <string>
#include <vector>

#include "rafter/benchmarks/core/tuning_file.hpp"
#include "rafter/benchmarks/support/output.hpp"

namespace rafter {

output tuning_output(const std::vector<tuned_case>& cases);

}  // namespace rafter
