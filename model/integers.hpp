#pragma once

#include <cstdint>

namespace rafter {

using std::int64_t;

constexpr int64_t ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }
constexpr int64_t round_up(int64_t a, int64_t multiple) { return ceil_div(a, multiple) * multiple; }

/// Where part `part` begins when `count` things are shared evenly among `parts`.
constexpr int64_t share_begin(int64_t count, int64_t part, int64_t parts) {
  return count / parts * part + count % parts * part / parts;
}

}  // namespace rafter
