#pragma once

#include "rafter/benchmarks/cluster/network_file.hpp"
#include "rafter/benchmarks/support/output.hpp"

namespace rafter {

output network_output(const network_result& result);

}  // namespace rafter
