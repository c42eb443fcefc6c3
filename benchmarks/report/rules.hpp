#pragma once

#include <map>

#include "rafter/benchmarks/report/inputs.hpp"

// The run rules of docs/procurement.md, as far as a file shows them.
namespace rafter {

/// Each rule that was broken, as "Topic: what happened", with an example if there is one.
using broken_rules = std::map<std::string, std::string>;

/// Those that one back end of one file shows by itself. `peak` is of all its ranks.
broken_rules check_run(const run_result& run, size_t platform, std::optional<double> peak);

/// Those of all of an offer's files, and what only the other inputs can show.
broken_rules check_offer(const report_data& all, size_t platform);

}  // namespace rafter
