#pragma once

#include <string>

#include "rafter/benchmarks/core/grouping.hpp"

// rafter's own names, for a reader who knows STREAM and Kokkos but not the manual.
namespace rafter {

/// Says what the kernels, loops, layouts and grids of these cases are.
std::string glossary(const case_group& cases);

/// "blocked/r1w1 (reads 1 array and writes 1), 1-D grid, f32"
std::string problem_title(const case_result& c);

/// A value of `impl` or `index` in a sentence, or "" if it is not one of rafter's own.
std::string loop_words(const std::string& name);

}  // namespace rafter
