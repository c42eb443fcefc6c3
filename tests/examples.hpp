#pragma once

#include "rafter/benchmarks/core/backend.hpp"
#include "rafter/benchmarks/kernels/builtin.hpp"
#include "rafter/benchmarks/select/plan.hpp"
#include "rafter/benchmarks/select/selection.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter::testing {

inline const catalogue& builtin_cases() {
  static const catalogue all = builtin_catalogue();
  return all;
}

/// Two cores with a 32 MiB last-level cache.
inline machine example_cpu() {
  return {.name = "example",
          .units = 2,
          .caches = {{1, 64 * KiB, 2}, {2, 2 * MiB, 2}, {3, 32 * MiB, 1}},
          .memory_bytes = 64 * GiB,
          .write_allocate = true,
          .streaming_stores = true};
}

inline machine example_gpu() {
  return {.name = "example",
          .gpu = true,
          .units = 108,
          .caches = {{2, 40 * MiB, 1}},
          .line_bytes = 32,
          .memory_bytes = 80 * GiB,
          .max_team = 1024,
          .unit_threads = 2048};
}

/// The first case of a selection, planned.
inline problem planned(const std::string& word, const axis_options& axes,
                       const machine& m = example_cpu(),
                       const std::vector<std::string>& settings = {}) {
  return plan(select(builtin_cases(), {{word}, axes, settings, ""}).cases.front(), m);
}

}  // namespace rafter::testing
