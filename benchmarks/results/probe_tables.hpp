#pragma once

#include "rafter/benchmarks/core/grouping.hpp"

namespace rafter {

/// The cases of `sparse`, `latency` or `transfer`.
std::string probe_tables(const case_group& family, const platform& on, bool with_best);

}  // namespace rafter
