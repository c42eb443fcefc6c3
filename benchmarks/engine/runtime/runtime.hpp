#pragma once

#include "rafter/benchmarks/core/catalogue.hpp"

namespace rafter {

/// A catalogue without kernels, which knows this build's back ends and how to start them.
catalogue make_catalogue();

}  // namespace rafter
