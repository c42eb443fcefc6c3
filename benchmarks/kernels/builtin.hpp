#pragma once

#include "rafter/benchmarks/core/catalogue.hpp"

namespace rafter {

/// The built-in families on every back end of this build, and their default suite.
catalogue builtin_catalogue();

// Two of those, each compiled in a file of its own.
void add_spmv(catalogue& to);
void add_halo(catalogue& to);

}  // namespace rafter
