#pragma once

#include <optional>

#include "rafter/benchmarks/core/benchmark_case.hpp"
#include "rafter/benchmarks/measure/ranks.hpp"
#include "rafter/benchmarks/measure/roofs.hpp"

namespace rafter {

/// Verifies and times the cases of one back end, on every rank at once.
struct bench {
  const ranks& world;
  const backend& device;
  const platform& on;  ///< Of all the ranks.
  bandwidth_probe& roof;
  int repetitions;

  /// A failure stays inside its case. Empty if interrupted.
  std::optional<case_result> measure(const benchmark_case& c, const problem& task) const;

 private:
  void time(instance& data, const problem& task, case_result& result) const;
};

}  // namespace rafter
