#pragma once

#include <span>

#include "rafter/benchmarks/engine/kernel/pack.hpp"
#include "rafter/model/integers.hpp"

namespace rafter {

/// How a point's place in memory order gives its coordinates.
struct grid_axes {
  int64_t below[4] = {1, 1, 1, 1};  ///< Points from one coordinate to the next.
  int64_t extent[4] = {1, 1, 1, 1};

  grid_axes(std::span<const int64_t> shape, bool left) {
    int64_t points = 1;
    for (size_t i = 0; i < shape.size(); ++i) {
      const size_t d = left ? i : shape.size() - 1 - i;
      below[d] = points;
      points *= extent[d] = shape[d];
    }
  }

  RAFTER_INLINE int64_t coordinate(int64_t point, int d) const {
    return point / below[d] % extent[d];
  }
};

// A place gives the coordinates of a pack's points. That costs nothing unless a kernel asks.

/// Points that are `step` apart in memory order.
struct linear_place {
  const grid_axes& axes;
  int64_t first;
  int64_t step = 1;

  template <int D, class Value>
  RAFTER_INLINE Value coordinate() const {
    const int64_t at = axes.coordinate(first, D);
    const int64_t span = (Value::lanes - 1) * step;
    if (Value::lanes == 1 || first % axes.below[D] + span < axes.below[D]) return at;
    if (step == axes.below[D] && at + Value::lanes <= axes.extent[D])
      return Value(at) + Value::of_lanes([](int l) { return l; });
    return Value::of_lanes([&](int l) { return axes.coordinate(first + l * step, D); });
  }
};

/// One point of a loop that has its coordinates at hand.
struct known_place {
  int64_t at[4];

  template <int D, class Value>
  RAFTER_INLINE Value coordinate() const {
    return at[D];
  }
};

}  // namespace rafter
