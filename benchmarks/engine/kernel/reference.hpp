#pragma once

#include <array>

#include "rafter/benchmarks/engine/kernel/bounded.hpp"
#include "rafter/benchmarks/engine/kernel/kernel.hpp"

namespace rafter {

/// What a reference reads: the fields around one point, in f64. For a column that is its level 0.
struct neighbours {
  const double* const* fields;
  int64_t index;
  std::array<int64_t, 3> stride;
  const grid_axes* axes = nullptr;
  int64_t point = 0;
  int levels = 1;  ///< Of a column.

  double operator()(int field, int dx = 0, int dy = 0, int dz = 0) const {
    return fields[field][index + dx * stride[0] + dy * stride[1] + dz * stride[2]];
  }
  int64_t coordinate(int dimension) const { return axes->coordinate(point, dimension); }
};

/// Where a reference puts a point's results, or a column's.
struct results {
  double* const* fields;
  int64_t index;
  int64_t level_stride;
  int64_t to_errors;  ///< From a value to the bound on its error, if there is one.

  double& operator()(int field, int level = 0) const {
    return fields[field][index + level * level_stride];
  }
};

/// What a free-form kernel's reference reads: any point of the inputs, in f64.
class grid_values {
 public:
  virtual ~grid_values() = default;
  virtual double operator()(int field, int64_t i, int64_t j = 0, int64_t k = 0,
                            int64_t l = 0) const = 0;
  virtual int64_t coordinate(int dimension) const = 0;
  virtual int64_t extent(int dimension) const = 0;
};

/// Evaluates `count` points from `at`, or one column. A reduction's terms follow the last field.
using reference_row = void (*)(const void* object, neighbours at, int64_t count, results to);

/// A kernel's other functions, without its type. Each may be null.
struct kernel_checks {
  double (*initial)(int field, double r) = nullptr;
  reference_row values = nullptr;
  reference_row bounds = nullptr;  ///< The point function, with the bounds of its rounding errors.
  double (*free_form)(const void* object, const grid_values& in, int field) = nullptr;
};

namespace detail {

template <kernel K>
inline constexpr int term_field = K::info.fields() + K::info.scratch;

/// Gives a point function the reference's own arrays. `Number` is double or a bounded one.
template <kernel K, class Number>
struct reference_source {
  using value = pack<Number>;
  const double* const* before;
  double* const* after;
  int64_t index, stride[3], level_stride, to_errors;
  linear_place where;

  RAFTER_INLINE value take(const double* from) const {
    value v = *from;
    if constexpr (std::is_class_v<Number>) v.part[0].error = from[to_errors];
    return v;
  }
  RAFTER_INLINE void put(int field, int level, const value& v) const {
    double* to = after[field] + index + level * level_stride;
    if constexpr (std::is_class_v<Number>) {
      *to = v.part[0].value;
      to[to_errors] = v.part[0].error;
    } else {
      *to = v.part[0];
    }
  }

  template <int Field, int D0, int D1, int D2>
  RAFTER_INLINE value at() const {
    return take(before[Field] + index + D0 * stride[0] + D1 * stride[1] +
                D2 * stride[K::info.rank == 3 ? 2 : 1]);
  }
  template <int Field, int DX, int DY>
  RAFTER_INLINE value load(int z) const {
    return take((Field < input_count<K> ? before[Field] : after[Field]) + index + DX * stride[0] +
                DY * stride[1] + z * level_stride);
  }
  template <int Field>
  RAFTER_INLINE void store(int z, const value& v) const {
    put(Field, z, v);
  }
  RAFTER_INLINE void accumulate(const value& term) const {
    put(term_field<K>, 0, reduced<K>(take(after[term_field<K>] + index), term));
  }
  RAFTER_INLINE void enter(int /*z*/) const {}
  RAFTER_INLINE linear_place place() const { return where; }
};

template <kernel K, class Number>
void apply_as_reference(const K& k, const neighbours& at, const results& to) {
  using value = pack<Number>;
  const reference_source<K, Number> source{at.fields,
                                           to.fields,
                                           at.index,
                                           {at.stride[0], at.stride[1], at.stride[2]},
                                           to.level_stride,
                                           to.to_errors,
                                           {*at.axes, at.point}};
  if constexpr (K::info.column) {
    sweep<value>(k, source, at.levels);
  } else if constexpr (K::info.rank > 0) {
    const auto point = evaluate<true, value>(k, source);
    for (int f = input_count<K>; f < field_count<K>; ++f) source.put(f, 0, point.field[f]);
    if constexpr (reduces<K>) source.put(field_count<K>, 0, point.sum);
  } else {
    loaded_point<K, value> point{source.where, {}, identity_of<K, double>()};
    for (int f = 0; f < read_count<K>; ++f) point.field[f] = source.take(at.fields[f] + at.index);
    k.apply(point);
    for (int f = input_count<K>; f < field_count<K>; ++f) source.put(f, 0, point.field[f]);
    if constexpr (reduces<K>) source.put(field_count<K>, 0, point.sum);
  }
}

template <kernel K, class Number>
void evaluate_row(const void* object, neighbours at, int64_t count, results to) {
  const K& k = *static_cast<const K*>(object);
  constexpr bool exact = std::is_same_v<Number, double>;
  constexpr int end = field_count<K> + (reduces<K> ? 1 : 0);
  for (; count > 0; --count, ++at.index, ++at.point, ++to.index) {
    if constexpr (exact && requires { k.reference(at, to); }) {
      k.reference(at, to);
    } else if constexpr (exact && !K::info.column && requires { k.reference(at); }) {
      for (int f = input_count<K>; f < end; ++f) to(f) = k.reference(at);
    } else if constexpr (exact && !K::info.column && requires { k.reference(at, 0); }) {
      for (int f = input_count<K>; f < end; ++f) to(f) = k.reference(at, f);
    } else {
      static_assert(
          !exact || !requires { &K::reference; },
          "reference must be static or const, and take (const neighbours&), (const neighbours&, "
          "int field) or (const neighbours&, const results&)");
      apply_as_reference<K, Number>(k, at, to);
    }
  }
}

template <kernel K>
double free_form_reference(const void* object, const grid_values& in, int field) {
  return static_cast<const K*>(object)->reference(in, field);
}

}  // namespace detail

template <kernel K, class T>
constexpr kernel_checks checks_of() {
  kernel_checks checks;
  if constexpr (requires { &K::initial; }) checks.initial = K::initial;
  if constexpr (!K::info.free_form) {
    checks.values = detail::evaluate_row<K, double>;
    checks.bounds = detail::evaluate_row<K, detail::bounded<T>>;
  } else if constexpr (requires { &K::reference; }) {
    checks.free_form = detail::free_form_reference<K>;
  }
  return checks;
}

}  // namespace rafter
