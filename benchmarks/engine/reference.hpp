#pragma once

#include "rafter/benchmarks/engine/kernel.hpp"

namespace rafter {

/// Evaluates a kernel's reference at `count` points from `at`. Written field f goes to
/// `results[f]` at the same indices, and a sum's terms to `results[info.fields()]`.
using reference_row = void (*)(neighbours at, int64_t count, double* const* results);

namespace detail {

template <kernel K>
struct reference_point {
  using value = pack<double>;
  const double* const* fields;
  int64_t index, x_stride, y_stride, z_stride;
  value field[field_count<K>];
  value sum;

  template <int Field, int DX, int DY, int DZ>
  RAFTER_INLINE value read() const {
    return fields[Field][index + DX * x_stride + DY * y_stride + DZ * z_stride];
  }
};

template <kernel K>
double reference_value(const neighbours& at, int field) {
  if constexpr (requires { K::reference(at); }) {
    return K::reference(at);
  } else if constexpr (requires { K::reference(at, field); }) {
    return K::reference(at, field);
  } else {
    reference_point<K> p{at.fields, at.index, at.stride[0], at.stride[1], at.stride[2], {}, 0};
    K::apply(p);
    return (field == field_count<K> ? p.sum : p.field[field]).lane(0);
  }
}

}  // namespace detail

template <kernel K>
void evaluate_reference(neighbours at, int64_t count, double* const* results) {
  const int64_t first = at.index;
  for (int f = input_count<K>; f < field_count<K> + (has_sum<K> ? 1 : 0); ++f) {
    for (at.index = first; at.index != first + count; ++at.index) {
      results[f][at.index] = detail::reference_value<K>(at, f);
    }
  }
}

}  // namespace rafter
