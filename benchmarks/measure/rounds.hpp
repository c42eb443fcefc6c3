#pragma once

#include "rafter/benchmarks/measure/power.hpp"
#include "rafter/benchmarks/measure/roofs.hpp"
#include "rafter/benchmarks/measure/turns.hpp"
#include "rafter/benchmarks/ranks/ranks.hpp"

namespace rafter {

/// Verifies and times the cases of one back end, on every rank at once. `on` is this rank's. The
/// results are by their places in the selection. A failure stays inside its case. After a signal
/// they are those that have a sample. `announce` is told how many are done, and the next case.
std::map<size_t, case_result> time_in_rounds(
    const ranks& world, const backend& device, const platform& on, roof_sampler& roofs,
    power_meter& power, const sampling_plan& sampling, const std::vector<turn_group>& groups,
    const std::function<void(size_t, const std::string&)>& announce);

}  // namespace rafter
