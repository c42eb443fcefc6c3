#pragma once

#include <string>
#include <vector>

#include "rafter/benchmarks/support/output.hpp"
#include "rafter/benchmarks/tune/tuning_file.hpp"

namespace rafter {

output tuning_output(const std::vector<tuned_case>& cases);

}  // namespace rafter
