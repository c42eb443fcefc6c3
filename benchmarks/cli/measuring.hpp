#pragma once

#include "rafter/cli/command.hpp"
#include "rafter/harness/measure.hpp"

namespace rafter {

/// Measures with progress shown and interrupts caught.
run_result measure_with_progress(const invocation& call, const std::vector<benchmark_case>& cases,
                                 measure_options options);

/// The exit status that a result calls for. Names the cause on stderr.
int conclude(const invocation& call, const run_result& result);

}  // namespace rafter
