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

/// A number as a field of that kind holds it.
inline double as_stored(double value, const field_kind& kind) {
  return kind.integer ? std::trunc(value) : kind.bytes == 4 ? static_cast<float>(value) : value;
}

/// The first values of a case's fields, as their types hold them.
struct input_source {
  const problem& task;
  double (*initial)(int field, double r);
  /// A free-form kernel's variants are compared with each other, so both orders hold the same grid.
  bool transposed;
  grid_axes axes, left_axes;

  input_source(const problem& of, double (*own)(int, double))
      : task(of),
        initial(own),
        transposed(of.kernel.free_form && !of.left),
        axes(of.shape, of.left),
        left_axes(of.shape, true) {}

  bool is_the_hash(int field) const {
    return initial == nullptr && !transposed && !task.kind(field).integer &&
           task.kind(field).along == every_dimension;
  }

  int64_t in_order_left(int64_t point) const {
    if (!transposed) return point;
    int64_t left = 0;
    for (int d = 0; d < 4; ++d) left += axes.coordinate(point, d) * left_axes.below[d];
    return left;
  }

  double of_left_point(int64_t point, int field) const {
    return as_stored(initial == nullptr
                         ? input_value(point, field)
                         : initial(field, input_value(point & INT32_MAX, field) - 1.0),
                     task.kind(field));
  }

  /// A field of lower rank has fewer elements than the grid has points.
  double of_element(int64_t element, int field) const {
    return of_left_point(in_order_left(element), field);
  }

  double operator()(int64_t point, int field) const {
    const unsigned along = task.kind(field).along;
    if (along == every_dimension) return of_element(point, field);
    int64_t element = 0;
    for (int i = 0; i < 4; ++i) {
      const int d = task.left ? 3 - i : i;
      if ((along >> d & 1) != 0) element = element * axes.extent[d] + axes.coordinate(point, d);
    }
    return of_element(element, field);
  }
};

}  // namespace rafter
