#pragma once

#include <functional>

#include "rafter/benchmarks/core/benchmark_case.hpp"
#include "rafter/benchmarks/core/tuning_file.hpp"

namespace rafter {

/// The record whose winner suits a case best: from this machine and at this size, if there is one.
const tuned_case* find_winner(const std::vector<tuned_case>& records, const benchmark_case& c,
                              const std::vector<int64_t>& shape, const platform& on);

/// Gives `task` the parameters of that winner which this machine's traversal can take, other than
/// those that the user set. Returns whether there is one.
bool apply_winner(const std::vector<tuned_case>& records, const std::string& file,
                  const std::function<void(const std::string&)>& warn, const benchmark_case& c,
                  const platform& on, problem& task);

}  // namespace rafter
