#pragma once

#include <concepts>

#include "rafter/benchmarks/engine/pack.hpp"
#include "rafter/model/integers.hpp"
#include "rafter/model/kernel_info.hpp"

namespace rafter {

/// A kernel is a struct with
///
///     static constexpr kernel_info info{...};
///     template <class Point> KOKKOS_FUNCTION static void apply(Point& p);
///
/// `apply` computes one point through get, set and add_to_sum, with + - * / on the values. It may
/// stand for several points at once, so it cannot branch on them. The kernel may also have
///
///     static double reference(const neighbours& at);             // or, if it has several results,
///     static double reference(const neighbours& at, int field);  // with info.fields() for the sum
///
/// Without one, verification checks the layouts and traversals but trusts the arithmetic.
template <class K>
concept kernel = std::same_as<decltype(K::info), const kernel_info>;

/// A field's value at an offset from the point.
template <int Field, int DX = 0, int DY = 0, int DZ = 0, class Point>
RAFTER_INLINE auto get(const Point& p) {
  return p.template read<Field, DX, DY, DZ>();
}

template <int Field, class Point>
RAFTER_INLINE void set(Point& p, const typename Point::value& value) {
  p.field[Field] = value;
}

template <class Point>
RAFTER_INLINE void add_to_sum(Point& p, const typename Point::value& value) {
  p.sum = p.sum + value;
}

/// What a reference reads: the fields around one point, in f64.
struct neighbours {
  const double* const* fields;
  int64_t index;
  std::array<int64_t, 3> stride;

  double operator()(int field, int dx = 0, int dy = 0, int dz = 0) const {
    return fields[field][index + dx * stride[0] + dy * stride[1] + dz * stride[2]];
  }
};

// The declaration as plain constants, which device code can use.
template <kernel K>
inline constexpr int input_count = K::info.inputs;
template <kernel K>
inline constexpr int read_count = K::info.reads();
template <kernel K>
inline constexpr int field_count = K::info.fields();
template <kernel K>
inline constexpr int radius_of = K::info.radius;
template <kernel K>
inline constexpr bool has_sum = K::info.sum;
template <kernel K>
inline constexpr bool keeps_edges = K::info.edge == edge_rule::keep;

/// The field whose value a kept edge point gives to written field `field`.
template <kernel K>
RAFTER_INLINE constexpr int kept_source(int field) {
  return field < read_count<K> ? field : field - read_count<K>;
}

/// A point whose fields are all in registers: what a pointwise kernel is given.
template <kernel K, class Value>
struct loaded_point {
  using value = Value;
  Value field[field_count<K>];
  Value sum;

  template <int Field, int, int, int>
  RAFTER_INLINE Value read() const {
    return field[Field];
  }
};

/// What a stencil is given. `source.at<Field, D0, D1, D2>()` reads at offsets in memory order.
template <kernel K, bool Left, class Value, class Source>
struct stencil_point {
  using value = Value;
  const Source& source;
  Value field[field_count<K>];

  template <int Field, int DX, int DY, int DZ>
  RAFTER_INLINE Value read() const {
    constexpr auto d = to_memory_order<int>({DX, DY, DZ}, K::info.rank, Left, 0);
    return source.template at<Field, d[0], d[1], d[2]>();
  }
};

/// Applies a stencil. The results are in the returned point's `field`.
template <kernel K, bool Left, class Value, class Source>
RAFTER_INLINE auto evaluate(const Source& source) {
  stencil_point<K, Left, Value, Source> point{source, {}};
  K::apply(point);
  return point;
}

}  // namespace rafter
