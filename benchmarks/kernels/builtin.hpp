#pragma once

#include "rafter/benchmarks/core/catalogue.hpp"

namespace rafter {

/// The built-in families on every back end of this build, and their default suite.
catalogue builtin_catalogue();

}  // namespace rafter
