#pragma once

#include "rafter/benchmarks/core/build_info.hpp"

namespace rafter {

/// The version, the commit and the harness's libraries. The engine adds how kernels were compiled.
build_info describe_build();

/// What the kernels were compiled for. Linking it also makes a program refuse an older CPU.
const char* instruction_set();

}  // namespace rafter
