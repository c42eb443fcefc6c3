#pragma once

#include "rafter/benchmarks/core/benchmark_case.hpp"
#include "rafter/benchmarks/core/catalogue.hpp"
#include "rafter/model/work.hpp"

// What measuring and predicting record alike.
namespace rafter {

/// With the date and the build.
run_result begin_run(const catalogue& from);

/// All but its figures and labels.
case_result describe_case(const benchmark_case& c, const problem& task, const machine& m);

struct sample {
  double seconds = 0;
  counters values;
  counters amounts;  ///< What one call does. Each becomes a rate under the same name.
};

/// A call's time with the metrics that follow from it, beside a bandwidth of `roof`.
sample with_counters(double seconds, double roof, const problem& task, const work& w,
                     const platform& on);

/// Holds a measured case against the run's final compute roof, and labels it if it is above its
/// roof.
void settle_efficiency(case_result& c, double flops_per_second);

}  // namespace rafter
