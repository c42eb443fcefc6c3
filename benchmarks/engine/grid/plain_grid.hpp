#pragma once

#include "rafter/benchmarks/engine/grid/stencil_grid.hpp"

namespace rafter {

/// A coordinate and its neighbours by the edge rule, found before a loop that would do so again.
template <kernel K, int Radius>
struct by_edge_rule {
  int64_t at[2 * Radius + 1];

  RAFTER_INLINE by_edge_rule(int64_t c, int64_t extent) {
    RAFTER_UNROLL
    for (int d = -Radius; d <= Radius; ++d)
      at[Radius + d] = keeps_edges<K> || d == 0 ? c + d : within(edge_of<K>, c + d, extent);
  }
  RAFTER_INLINE int64_t operator+(int offset) const { return at[Radius + offset]; }
};

/// A grid whose elements are found as a view finds them. The baselines are compiled for a class of
/// storage and not for a view's type, so that layouts with the same runs get the same machine code.
template <kernel K, class T, bool Left, storage_class S>
struct plain_grid : stencil_grid<K, T, Left> {
  using stencil_grid<K, T, Left>::stencil_grid;

  template <int Field>
  RAFTER_INLINE T& at(int64_t x, int64_t y, int64_t z) const {
    const addressing& a = this->of(Field);
    const int64_t i = a.index(x, y, z);
    constexpr field_group own = group_of<K>(Field);
    constexpr int first = own == output_fields  ? read_count<K>
                          : own == fixed_fields ? evolving_count<K>
                                                : 0;
    if constexpr (S == storage_class::rows) {
      return this->fields[Field][i];
    } else if constexpr (S == storage_class::interleaved) {
      return this->fields[first][i * a.stride + (Field - first)];
    } else {
      constexpr std::uint64_t width = static_cast<int>(S);
      return this->fields[first][i / width * a.stride + i % width + (Field - first) * width];
    }
  }

  /// Each coordinate is a number, or else gives its neighbours by `+`.
  template <class X, class Y, class Z>
  struct source {
    const plain_grid& grid;
    const X& x;
    const Y& y;
    const Z& z;

    template <int Field, int D0, int D1, int D2>
    RAFTER_INLINE pack<T> at() const {
      return grid.template at<Field>(x + D0, y + D1, z + D2);
    }
    RAFTER_INLINE known_place place() const { return grid.place_of(x + 0, y + 0, z + 0); }
  };

  template <class X, class Y, class Z>
  RAFTER_FLAT void compute(const K& stencil, const X& x, const Y& y, const Z& z) const {
    const source<X, Y, Z> from{*this, x, y, z};
    store(evaluate<Left, pack<T>>(stencil, from).field, x + 0, y + 0, z + 0,
          std::make_integer_sequence<int, field_count<K> - input_count<K>>());
  }

  /// What a kept edge does.
  template <int... N>
  RAFTER_INLINE void copy_inputs([[maybe_unused]] int64_t x, [[maybe_unused]] int64_t y,
                                 [[maybe_unused]] int64_t z,
                                 std::integer_sequence<int, N...> /*outputs*/) const {
    ((at<read_count<K> + N>(x, y, z) = at<N>(x, y, z)), ...);
  }

  template <int... N>
  RAFTER_INLINE void store(const pack<T>* values, int64_t x, int64_t y, int64_t z,
                           std::integer_sequence<int, N...> /*written*/) const {
    ((at<input_count<K> + N>(x, y, z) = values[input_count<K> + N].lane(0)), ...);
  }
};

}  // namespace rafter
