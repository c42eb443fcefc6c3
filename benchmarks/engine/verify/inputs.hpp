#pragma once

#include <cstdint>

#include "rafter/benchmarks/engine/kernel/places.hpp"
#include "rafter/model/problem.hpp"

namespace rafter {

/// A field's first value at a point: a hash in [1, 2) that f32 holds exactly. A reference can
/// recompute it, and a value from the wrong point or field differs by 1/3 on average. Each 2^31
/// points add 1, so that even a sum shows an index that wraps.
RAFTER_INLINE float input_value(std::int64_t point, int field) {
  auto h = static_cast<std::uint32_t>(point) + 0x9e3779b9U * static_cast<std::uint32_t>(field + 1) +
           0x7f4a7c15U * static_cast<std::uint32_t>(point >> 32);
  h = (h ^ (h >> 16)) * 0x85ebca6bU;
  h = (h ^ (h >> 13)) * 0xc2b2ae35U;
  return 1.0F + static_cast<float>(static_cast<std::int32_t>(h >> 9)) * 0x1p-23F +
         static_cast<float>(point >> 31);
}

/// The first values of a case's fields, as its type holds them.
struct input_source {
  double (*initial)(int field, double r);
  bool single;
  /// A free-form kernel's variants are compared with each other, so both orders hold the same grid.
  bool transposed;
  grid_axes axes, left_axes;

  input_source(const problem& task, double (*own)(int, double))
      : initial(own),
        single(task.element_bytes == 4),
        transposed(task.kernel.free_form && !task.left),
        axes(task.shape, task.left),
        left_axes(task.shape, true) {}

  bool is_the_hash() const { return initial == nullptr && !transposed; }

  int64_t in_order_left(int64_t point) const {
    if (!transposed) return point;
    int64_t left = 0;
    for (int d = 0; d < 4; ++d) left += axes.coordinate(point, d) * left_axes.below[d];
    return left;
  }

  double of_left_point(int64_t point, int field) const {
    if (initial == nullptr) return input_value(point, field);
    const double value = initial(field, input_value(point & INT32_MAX, field) - 1.0);
    return single ? static_cast<float>(value) : value;
  }

  double operator()(int64_t point, int field) const {
    return of_left_point(in_order_left(point), field);
  }
};

}  // namespace rafter
