#pragma once

#include <functional>

#include "rafter/benchmarks/core/benchmark_case.hpp"
#include "rafter/benchmarks/core/tuning_file.hpp"

namespace rafter {

/// Gives `task` the parameters of the winner that suits it best, as far as this machine's traversal
/// can take them and the user has not set them. Returns whether there is such a winner.
bool apply_winner(const std::vector<tuned_case>& records, const std::string& file,
                  const std::function<void(const std::string&)>& warn, const benchmark_case& c,
                  const platform& on, problem& task);

}  // namespace rafter
