#pragma once

#include "rafter/benchmarks/engine/traversals/cpu_access.hpp"
#include "rafter/benchmarks/engine/traversals/stencil_grid.hpp"

namespace rafter {

/// A stencil on whole lines of one row.
template <kernel K, class T, bool Left, storage_class S>
struct stencil_row {
  using grid_type = stencil_grid<K, T, Left>;
  static constexpr int line = cpu::line<T>;
  static constexpr int rx = grid_type::x_radius;
  static constexpr int ry = grid_type::row_radius;
  static constexpr int rz = grid_type::plane_radius;
  /// Long kernels on few fields take more points at once: each weight is loaded once for them all.
  static constexpr int wide =
      K::info.flops > 32 && read_count<K> == 1 && S == storage_class::rows ? 2 * line : line;
  static constexpr int groups = evolving_count<K> > 0 ? 2 : 1;

  grid_type grid;
  int64_t lead[field_count<K>] = {};  ///< From a point's index to that of its furthest neighbour.
  int64_t first = -1;                 ///< The row's first point.
  int64_t out = 0;                    ///< Its index in the outputs.
  int64_t centre[groups] = {};        ///< And in the fields that are read.
  // A neighbouring row lies one of each away, after the edge rule.
  int64_t rows[groups][2 * ry + 1] = {};
  int64_t planes[groups][2 * rz + 1] = {};
  bool inner = false;  ///< Whether the edge rule changed none of those.
  int64_t least_clear = 0, most_clear = 0;

  RAFTER_HOST_INLINE void move_to(int64_t y, int64_t z) {
    first = grid.point(0, y, z);
    out = grid.group[output_fields].index(0, y, z);
    for (int g = 0; g < groups; ++g) centre[g] = grid.group[g].index(0, y, z);
    const bool was_inner = std::exchange(inner, grid.inner_row(y, z));
    if (!inner || !was_inner) find_neighbours(y, z);
  }

  /// Whether a line at the row's end, which reads up to two rows too far, stays inside the arrays.
  RAFTER_HOST_INLINE bool clear_of_the_ends() const {
    return centre[0] >= least_clear && centre[0] <= most_clear;
  }

  /// The hot loop. In a function of its own it has all the registers.
  RAFTER_HOT_LOOP void interior(int64_t x, int64_t end, int64_t ahead, bool stream) const {
    if constexpr (S == storage_class::interleaved && groups == 1) {
      if (grid.group[fixed_fields].stride == read_count<K>)
        return lines<read_count<K>>(x, end, ahead, stream);
    }
    lines<0>(x, end, ahead, stream);
  }

  /// A line in which a row ends before lane `cut`, which may lie outside it. It is computed whole,
  /// and its edge lanes are then mended.
  RAFTER_HOST_INLINE void seam(int64_t x, int64_t cut, bool stream) const {
    compute<line, true>(x, cut, stream);
  }

  RAFTER_HOST_INLINE void keep_line(int64_t x, bool stream) const {
    pack<T, line> values[field_count<K>];
    RAFTER_UNROLL
    for (int f = read_count<K>; f < field_count<K>; ++f) values[f] = kept<line>(f, x);
    store_outputs(x, values, stream);
  }

  template <int N>
  RAFTER_HOST_INLINE void prefetch(int64_t x, bool stream) const {
    RAFTER_UNROLL
    for (int f = 0; f < field_count<K>; ++f) {
      const int64_t stride = grid.of(f).stride;
      const int64_t at = cpu::offset<S>(index(f) + x + lead[f], stride);
      if (f >= read_count<K> && stream) continue;
      if constexpr (S != storage_class::interleaved) {
        RAFTER_UNROLL
        for (int i = 0; i < N; i += line) cpu::prefetch(grid.fields[f], at + i);
      } else if (f == 0 || group_of<K>(f) != group_of<K>(f - 1)) {
        for (int64_t i = 0; i < N * stride; i += line) cpu::prefetch(grid.fields[f], at + i);
      }
    }
  }

 private:
  [[gnu::noinline]] void find_neighbours(int64_t y, int64_t z) {
    for (int g = 0; g < groups; ++g) {
      for (int d = -ry; d <= ry; ++d)
        rows[g][ry + d] = (within(edge_of<K>, y + d, grid.ny) - y) * grid.group[g].row;
      for (int d = -rz; d <= rz; ++d)
        planes[g][rz + d] = (within(edge_of<K>, z + d, grid.nz) - z) * grid.group[g].plane;
    }
    const addressing& a = grid.group[0];
    const auto [y_low, y_high] = std::minmax_element(rows[0], rows[0] + 2 * ry + 1);
    const auto [z_low, z_high] = std::minmax_element(planes[0], planes[0] + 2 * rz + 1);
    const int64_t row = grid.ny == 1 ? a.plane : a.row;
    least_clear = 2 * row - *y_low - *z_low;
    most_clear = a.index(0, grid.ny - 1, grid.nz - 1) - 3 * row - *y_high - *z_high;
  }

  /// A `Stride` that is known turns a gather's offsets into constants.
  template <int Stride>
  RAFTER_HOST_INLINE void lines(int64_t x, int64_t end, int64_t ahead, bool stream) const {
    std::conditional_t<(Stride > 0), stencil_row, const stencil_row&> self = *this;
    if constexpr (Stride > 0) self.grid.group[fixed_fields].stride = Stride;
    for (; x < end; x += wide) {
      if (ahead != 0) self.template prefetch<wide>(x + ahead, stream);
      self.template compute<wide, false>(x, 0, stream);
    }
  }

  RAFTER_INLINE int64_t index(int f, int d1 = 0, int d2 = 0) const {
    const int g = group_of<K>(f) == evolving_fields ? groups - 1 : 0;
    return f >= read_count<K>
               ? out
               : centre[g] + (d1 == 0 ? 0 : rows[g][ry + d1]) + (d2 == 0 ? 0 : planes[g][rz + d2]);
  }

  template <int N>
  RAFTER_INLINE pack<T, N> load(int f, int64_t i) const {
    return cpu::load<S, N>(grid.fields[f], i, grid.of(f).stride);
  }

  template <int N>
  RAFTER_HOST_INLINE pack<T, N> kept(int f, int64_t x) const {
    return load<N>(kept_source<K>(f), index(kept_source<K>(f)) + x);
  }

  template <int N, bool Seam>
  struct source {
    const stencil_row& row;
    int64_t x;
    T cut;

    template <int Field, int D0, int D1, int D2>
    RAFTER_INLINE pack<T, N> at() const {
      const int64_t i = row.index(Field, D1, D2) + x + D0;
      const auto value = row.template load<N>(Field, i);
      if constexpr (!Seam || D0 == 0 || keeps_edges<K>) {
        return value;
      } else if constexpr (edge_of<K> == edge_rule::periodic) {
        const auto wrapped =
            row.template load<N>(Field, D0 > 0 ? i - row.grid.nx : i + row.grid.nx);
        return D0 > 0 ? value.with_lanes(cut - D0, cut, wrapped)
                      : value.with_lanes(cut, cut - D0, wrapped);
      } else if constexpr (D0 > 0) {
        return value.with_lanes(cut - D0, cut, at<Field, D0 - 1, D1, D2>());
      } else {
        return value.with_lanes(cut, cut - D0, at<Field, D0 + 1, D1, D2>());
      }
    }
    RAFTER_INLINE linear_place place() const { return {row.grid.axes, row.first + x}; }
  };

  template <int N>
  RAFTER_HOST_INLINE void store_outputs(int64_t x, const pack<T, N>* values, bool stream) const {
    cpu::store_fields<S, K::info.outputs>(grid.fields.field + read_count<K>, out + x,
                                          grid.group[output_fields].stride, values + read_count<K>,
                                          stream);
  }

  template <int N, bool Seam>
  RAFTER_HOST_INLINE void compute(int64_t x, int64_t cut, bool stream) const {
    const source<N, Seam> from{*this, x, static_cast<T>(cut)};
    auto point = evaluate<Left, pack<T, N>>(grid.object, from);
    if constexpr (Seam && keeps_edges<K>) {
      RAFTER_UNROLL
      for (int f = input_count<K>; f < field_count<K>; ++f)
        point.field[f] = point.field[f].with_lanes(from.cut - rx, from.cut + rx, kept<N>(f, x));
    }
    cpu::store_fields<S, K::info.updated>(
        grid.fields.field + input_count<K>, index(read_count<K> - 1) + x,
        grid.group[fixed_fields].stride, point.field + input_count<K>, false);
    store_outputs(x, point.field, stream);
  }
};

}  // namespace rafter
