#pragma once

#include <functional>
#include <string>
#include <vector>

#include "rafter/benchmarks/core/benchmark_case.hpp"
#include "rafter/benchmarks/select/axis_choices.hpp"

namespace rafter {

/// Multiplies a variant by the axes that need no compiling, and by the user's `settings`, each a
/// list of values for one parameter. `visit` gets each case, and why it makes no sense if so.
void expand(const variant& v, const axis_choices& choices,
            const std::vector<std::vector<axis>>& settings,
            const std::shared_ptr<const sparse_pattern>& pattern,
            const std::function<void(benchmark_case, const std::string& objection)>& visit);

}  // namespace rafter
