#pragma once

#include <functional>
#include <string>
#include <vector>

#include "rafter/benchmarks/core/result.hpp"

namespace rafter {

struct sample {
  double seconds = 0;
  counters values;
  counters amounts;  ///< What one call does. Each becomes a rate under the same name.
};

/// Has Google Benchmark take `count` samples, with manual time, and derive their rates.
std::vector<repetition> repeat(const std::string& name, int count,
                               const std::function<sample()>& take);

}  // namespace rafter
