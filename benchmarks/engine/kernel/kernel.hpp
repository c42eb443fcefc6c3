#pragma once

#include <algorithm>
#include <concepts>

#include "rafter/benchmarks/engine/kernel/lookup.hpp"
#include "rafter/benchmarks/engine/kernel/places.hpp"
#include "rafter/model/integers.hpp"
#include "rafter/model/kernel_info.hpp"

namespace rafter {

/// A kernel is a struct with `static constexpr kernel_info info{...}` and a function that computes.
/// docs/your-kernel.md states the whole contract.
template <class K>
concept kernel = std::same_as<decltype(K::info), const kernel_info>;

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
inline constexpr edge_rule edge_of = K::info.edge;
template <kernel K>
inline constexpr bool keeps_edges = K::info.edge == edge_rule::keep;

template <kernel K>
inline constexpr bool reduces = K::info.reduces();
template <kernel K>
inline constexpr reduction reduction_of = K::info.reduce;

/// The result of reducing nothing. Adding to -0 changes nothing, so the compiler may drop that.
template <kernel K, class T>
RAFTER_INLINE T identity_of() {
  constexpr T infinity = Kokkos::Experimental::infinity_v<T>;
  return reduction_of<K> == reduction::min   ? infinity
         : reduction_of<K> == reduction::max ? -infinity
                                             : T{-0.0};
}

/// Of numbers or of packs.
template <kernel K, class Value>
RAFTER_INLINE Value reduced(const Value& a, const Value& b) {
  if constexpr (reduction_of<K> != reduction::min && reduction_of<K> != reduction::max) {
    return a + b;
  } else if constexpr (std::is_class_v<Value>) {
    return reduction_of<K> == reduction::min ? min(a, b) : max(a, b);
  } else {
    return (reduction_of<K> == reduction::min ? b < a : a < b) ? b : a;
  }
}

/// The field whose value a kept edge point gives to written field `field`.
template <kernel K>
RAFTER_INLINE constexpr int kept_source(int field) {
  return field < read_count<K> ? field : field - read_count<K>;
}

/// Where a neighbour at coordinate `c` is read. A kept edge discards whatever it reads.
RAFTER_INLINE constexpr int64_t within(edge_rule edge, int64_t c, int64_t extent) {
  if (c >= 0 && c < extent) return c;
  if (edge != edge_rule::periodic) return c < 0 ? 0 : extent - 1;
  while (c < 0) c += extent;
  while (c >= extent) c -= extent;
  return c;
}

namespace detail {

// These are classes, so that a mistake is named once and not for every traversal.
template <kernel K, int Field, int DX, int DY, int DZ>
struct read_check {
  static constexpr kernel_info info = K::info;
  static constexpr int distance = std::max({DX, -DX, DY, -DY, DZ, -DZ});
  static constexpr int vertical = info.rank == 3 ? DZ : DY;
  static constexpr int sideways =
      info.column
          ? std::max({DX, -DX, DY - vertical * (3 - info.rank), vertical * (3 - info.rank) - DY})
          : distance;
  static_assert(Field >= 0 && Field < (info.column ? info.fields() + info.scratch : info.reads()),
                "get takes an input or an updated field; those are numbered first");
  static_assert(sideways <= info.radius, "an offset is beyond info.radius");
  static_assert(DZ == 0 || info.rank == 3, "a third offset needs info.rank = 3");
  static_assert(vertical == 0 || !info.horizontal,
                "a horizontal stencil has no offset in the last dimension");
  static_assert(sideways == 0 || Field < info.inputs || info.colours == 2,
                "an updated field can be read only at the point itself, unless info.colours = 2");
  static_assert(DX * DX + DY * DY + DZ * DZ <= 1 || Field < info.inputs || info.colours != 2,
                "of an updated field, two colours allow only the nearest neighbours along an axis");
};

template <kernel K>
struct reduce_check {
  static_assert(reduces<K>, "reduce needs info.reduce = rafter::reduction::sum, min or max");
};

template <kernel K, int Field>
struct write_check {
  static_assert(Field >= input_count<K> && Field < field_count<K> + K::info.scratch,
                "set takes an updated field or an output; those are numbered after the inputs");
};

}  // namespace detail

/// A field's value at an offset from the point.
template <int Field, int DX = 0, int DY = 0, int DZ = 0, class Point>
RAFTER_INLINE auto get(const Point& p) {
  static_assert(
      std::is_empty_v<detail::read_check<typename Point::kernel_type, Field, DX, DY, DZ>>);
  return p.template read<Field, DX, DY, DZ>();
}

template <int Field, class Point>
RAFTER_INLINE void set(Point&& p, const typename std::remove_cvref_t<Point>::value& value) {
  static_assert(std::is_empty_v<
                detail::write_check<typename std::remove_cvref_t<Point>::kernel_type, Field>>);
  p.template write<Field>(value);
}

template <class Point>
RAFTER_INLINE void add_to_sum(Point& p, const typename Point::value& value) {
  static_assert(has_sum<typename Point::kernel_type>, "add_to_sum needs info.sum = true");
  p.sum = p.sum + value;
}

/// Gives a term to the reduction that `info.reduce` names.
template <class Point>
RAFTER_INLINE void reduce(Point&& p, const typename std::remove_cvref_t<Point>::value& value) {
  using K = typename std::remove_cvref_t<Point>::kernel_type;
  static_assert(std::is_empty_v<detail::reduce_check<K>>);
  if constexpr (requires { p.accumulate(value); }) {
    p.accumulate(value);
  } else {
    p.sum = reduced<K>(p.sum, value);
  }
}

/// The point's index along dimension D, as a value.
template <int D, class Point>
RAFTER_INLINE auto coordinate(const Point& p) {
  static_assert(D >= 0 && D < 4, "a grid has dimensions 0 to 3");
  return p.template position<D>();
}

/// Calls `body(std::integral_constant<int, I>())` for each I below N, so that I can name a field.
template <int N, int I = 0, class Body>
RAFTER_INLINE void static_for(const Body& body) {
  if constexpr (I < N) {
    body(std::integral_constant<int, I>());
    static_for<N, I + 1>(body);
  }
}

/// A point whose fields are all in registers: what a pointwise kernel is given.
template <kernel K, class Value, class Place = linear_place>
struct loaded_point {
  using kernel_type = K;
  using value = Value;
  Place place;
  Value field[field_count<K>];
  Value sum;

  template <int Field, int, int, int>
  RAFTER_INLINE Value read() const {
    return field[Field];
  }
  template <int Field>
  RAFTER_INLINE void write(const Value& v) {
    field[Field] = v;
  }
  template <int D>
  RAFTER_INLINE Value position() const {
    return place.template coordinate<D, Value>();
  }
};

/// Applies a pointwise kernel to the one point whose field f is `element(f)`. Returns its term of
/// the sum.
template <class T, kernel K, class Place, class Element>
RAFTER_FLAT T apply_to_point(const K& object, const Place& place, const Element& element) {
  loaded_point<K, pack<T>, Place> point{place};
  // Adding to -0 changes nothing, so the compiler may drop the addition.
  point.sum = -0.0;
  static_for<read_count<K>>([&](int f) { point.field[f] = element(f); });
  object.apply(point);
  static_for<field_count<K>, input_count<K>>([&](int f) { element(f) = point.field[f].lane(0); });
  return point.sum.lane(0);
}

/// What a stencil is given. `source.at<Field, D0, D1, D2>()` reads at offsets in memory order, and
/// `source.place()` says where.
template <kernel K, bool Left, class Value, class Source>
struct stencil_point {
  using kernel_type = K;
  using value = Value;
  const Source& source;
  Value field[field_count<K>];
  Value sum;

  template <int Field, int DX, int DY, int DZ>
  RAFTER_INLINE Value read() const {
    constexpr auto d = to_memory_order<int>({DX, DY, DZ}, K::info.rank, Left, 0);
    return source.template at<Field, d[0], d[1], d[2]>();
  }
  template <int Field>
  RAFTER_INLINE void write(const Value& v) {
    field[Field] = v;
  }
  template <int D>
  RAFTER_INLINE Value position() const {
    return source.place().template coordinate<D, Value>();
  }
};

/// An updated field that the kernel does not set stays as it is. Otherwise this load is dropped.
template <int Field, kernel K, class Value, class Source>
RAFTER_INLINE void load_updated([[maybe_unused]] Value* fields,
                                [[maybe_unused]] const Source& source) {
  if constexpr (Field < read_count<K>) {
    fields[Field] = source.template at<Field, 0, 0, 0>();
    load_updated<Field + 1, K>(fields, source);
  }
}

/// Applies a stencil. The results are in the returned point's `field`.
template <bool Left, class Value, kernel K, class Source>
RAFTER_INLINE auto evaluate(const K& stencil, const Source& source) {
  stencil_point<K, Left, Value, Source> point{source, {}, identity_of<K, double>()};
  load_updated<input_count<K>, K>(point.field, source);
  stencil.apply(point);
  return point;
}

/// What a column kernel is given. `source` has `load<Field, DX, DY>(level)`, `store<Field>(level,
/// value)`, `enter(level)` and `place()` at level 0. If it has `bottom()`, its levels are
/// those of a box, and count from there.
template <kernel K, class Value, class Source>
struct column {
  using value = Value;
  static constexpr int vertical = K::info.rank - 1;
  const Source& source;
  int height;

  struct level {
    using kernel_type = K;
    using value = Value;
    const Source& source;
    int height, z;

    template <int Field, int DX, int DY, int DZ>
    RAFTER_INLINE Value read() const {
      constexpr int up = vertical == 2 ? DZ : DY;
      int at = up > 0 ? std::min(z + up, height - 1) : up < 0 ? std::max(z + up, 0) : z;
      if constexpr (up != 0 && requires { source.bottom(); }) at = source.nearest_level(z + up);
      constexpr int sideways = vertical == 2 ? DY : 0;
      return source.template load<Field, DX, sideways>(at);
    }
    template <int Field>
    RAFTER_INLINE void write(const Value& v) const {
      source.template store<Field>(z, v);
    }
    template <int D>
    RAFTER_INLINE Value position() const {
      int bottom = 0;
      if constexpr (requires { source.bottom(); }) bottom = source.bottom();
      return D == vertical ? Value(bottom + z) : source.place().template coordinate<D, Value>();
    }
    RAFTER_INLINE void accumulate(const Value& term) const { source.accumulate(term); }
  };

  RAFTER_INLINE int levels() const { return height; }
  RAFTER_INLINE level operator[](int z) const {
    source.enter(z);
    return {source, height, z};
  }
};

template <class Value, kernel K, class Source>
RAFTER_INLINE void sweep(const K& scheme, const Source& source, int64_t levels) {
  column<K, Value, Source> c{source, static_cast<int>(levels)};
  scheme.apply(c);
}

}  // namespace rafter
