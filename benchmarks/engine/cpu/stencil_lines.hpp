#pragma once

#include "rafter/benchmarks/engine/cpu/access.hpp"
#include "rafter/benchmarks/engine/grid/stencil_grid.hpp"
#include "rafter/model/tuning.hpp"

namespace rafter {

/// How a stencil's hot loop runs.
struct line_options {
  int64_t ahead;  ///< Points from a line to the one that is prefetched; 0 for none.
  bool stream;
  bool buffered = false;  ///< Whether the outputs go to a buffer.
  bool unroll_x = false, unroll_y = false;
};

/// A stencil on whole lines, from one row on. `x` counts from that row's start, and may pass its
/// end. In AoSoA every row must start a line.
template <kernel K, class T, bool Left, storage_class S>
struct stencil_row {
  using grid_type = stencil_grid<K, T, Left>;
  static constexpr int line = cpu::line<T>;
  static constexpr int rx = grid_type::x_radius;
  static constexpr int ry = grid_type::row_radius;
  static constexpr int rz = grid_type::plane_radius;
  /// What was prefetched into the second-level cache is brought into the first this much ahead.
  static constexpr int near = 8 * line;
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
  int64_t moved[3] = {};  ///< Bytes that whole blocks of AoSoA add to each group's addresses.

  RAFTER_HOST_INLINE void move_to(int64_t y, int64_t z) {
    first = grid.point(0, y, z);
    out = grid.group[output_fields].index(0, y, z);
    for (int g = 0; g < groups; ++g) centre[g] = grid.group[g].index(0, y, z);
    const bool was_inner = std::exchange(inner, grid.inner_row(y, z));
    if (!inner || !was_inner) find_neighbours(y, z);
  }

  /// Up to which x a line may hold a row's end. Such a line reads up to two rows too far, which
  /// must stay inside the arrays.
  RAFTER_HOST_INLINE int64_t clear_of_the_ends() const {
    return centre[0] >= least_clear && centre[0] <= most_clear ? most_clear - centre[0] + grid.nx
                                                               : 0;
  }

  /// The hot loop. In any later row that it reaches, the neighbours must lie as they do in this
  /// one.
  RAFTER_HOT_LOOP void run(int64_t x, int64_t end, line_options how) const {
    if constexpr (in_blocks<S>) {
      blocks(x, end, how);
    } else {
      steps<1, 1>(x, end, how);
    }
  }

  /// The same by `unrolled` rows or lines at once, as far as they go.
  RAFTER_HOST_INLINE void run_unrolled(int64_t x, int64_t end, line_options how) const {
    const int64_t nx = grid.nx;
    if constexpr (S == storage_class::rows && may_unroll_y(K::info)) {
      if (how.unroll_y && nx % line == 0) x = bulk<1, unrolled>(x, end, unrolled * nx, how);
    }
    if constexpr (S == storage_class::rows && may_unroll_x(K::info)) {
      if (how.unroll_x && nx >= unrolled * line + 2 * rx)
        x = bulk<unrolled, 1>(x, end, unrolled * line, how);
    }
    if (x < end) run(x, end, how);
  }

  /// The same in this plane and the next, which have most of their neighbours in common. Rows must
  /// be whole lines, and a further plane must lie beyond the neighbours on both sides.
  RAFTER_HOT_LOOP void run_two_planes(int64_t x, int64_t end, line_options how) const {
    const stencil_row self = *this;
    const int64_t plane = grid.nx * grid.ny;
    for (int64_t seam = first_seam(x, line); x < end; x += line) {
      cpu::hide(x);
      self.template prefetch<line, 0, read_count<K>, 1>(x, how.ahead);
      self.template prefetch<line, 0, read_count<K>, 1>(x, how.ahead + plane);
      self.template step<line, 2, true>(x, seam, how.stream);
      if (!how.stream) [[unlikely]] {
        self.template prefetch<line, read_count<K>, field_count<K>>(x, how.ahead);
        self.template prefetch<line, read_count<K>, field_count<K>>(x, how.ahead + plane);
      }
    }
  }

  RAFTER_HOST_INLINE void keep_line(int64_t x, bool stream) const {
    pack<T, line> values[field_count<K>];
    RAFTER_UNROLL
    for (int f = read_count<K>; f < field_count<K>; ++f) values[f] = kept<line>(f, x);
    store<read_count<K>, K::info.outputs>(x, values, stream);
  }

  /// For N points of the fields from `First` up to `Last`.
  template <int N, int First, int Last, int Level = 2>
  RAFTER_HOST_INLINE void prefetch(int64_t x, int64_t ahead) const {
    RAFTER_UNROLL
    for (int f = First; f < Last; ++f) {
      const T* at = address(f, index(f) + lead[f] + ahead, x);
      RAFTER_UNROLL
      for (int i = 0; i < N; i += line) cpu::prefetch<Level>(at, i);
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

  /// As many whole `unit`s of points as there are. Returns where they end.
  template <int Lines, int Rows>
  RAFTER_HOT_LOOP int64_t bulk(int64_t x, int64_t end, int64_t unit, line_options how) const {
    end -= (end - x) % unit;
    steps<Lines, Rows>(x, end, how);
    return end;
  }

  /// From where a step of n points reaches the end of a row, or the edge at the start of this one.
  RAFTER_HOST_INLINE int64_t first_seam(int64_t x, int n) const {
    const int64_t nx = grid.nx;
    return (x < nx + rx ? (x < rx ? 0 : nx) : round_up(x - rx + 1, nx)) - n - rx + 1;
  }

  /// The row moves on by a block at a time, and x stays. So where each neighbour lies in its block
  /// is worked out before the loop.
  RAFTER_HOST_INLINE void blocks(int64_t x, int64_t end, line_options how) const {
    constexpr int block = static_cast<int>(S);
    stencil_row self = *this;
    for (int64_t seam = first_seam(x, line);; seam -= block, end -= block, self.first += block) {
      RAFTER_UNROLL
      for (int l = 0; l < block; l += line) {
        if (x + l >= end) return;
        self.template prefetch<line, 0, read_count<K>>(x + l, how.ahead);
        self.template prefetch<line, 0, read_count<K>, 1>(x + l, near);
        self.template step<line, 1>(x + l, seam, how.stream);
      }
      RAFTER_UNROLL
      for (int g = 0; g < 3; ++g) {
        if (g == evolving_fields && groups == 1) continue;
        self.moved[g] += self.grid.group[g].stride * sizeof(T);
        cpu::hide(self.moved[g]);
      }
    }
  }

  template <int Lines, int Rows>
  RAFTER_HOST_INLINE void steps(int64_t x, int64_t end, line_options how) const {
    constexpr int n = Lines * line;
    // A copy, which no store through a field can alias.
    const stencil_row self = *this;
    const int64_t nx = grid.nx;
    int64_t seam = first_seam(x, n);
    const int64_t ahead = how.ahead + (Rows - 1) * nx;
    const int64_t out_ahead = how.buffered ? 0 : ahead;
    for (; x < end; x += (Rows - 1) * nx, seam += (Rows - 1) * nx) {
      int64_t fetched = x;
      for (const int64_t stop = Rows > 1 ? x + nx : end; x < stop; x += n, fetched += Rows * n) {
        cpu::hide(x);
        if constexpr (Rows > 1) cpu::hide(fetched);
        // A few needless prefetches cost less than a branch.
        const bool fetches = field_count<K> <= 4 || how.ahead != 0;
        if (fetches)
          self.template prefetch<Rows * n, 0, read_count<K>>(Rows > 1 ? fetched : x, ahead);
        if (fetches && Rows == 1) self.template prefetch<n, 0, read_count<K>, 1>(x, near);
        self.template step<n, Rows>(x, seam, how.stream);
        if (fetches && !how.stream) [[unlikely]]
          self.template prefetch<Rows * n, read_count<K>, field_count<K>>(Rows > 1 ? fetched : x,
                                                                          out_ahead);
      }
    }
  }

  /// N points of each of `Rows` rows, or of that row in as many `Planes`. From `seam` on, a row
  /// ends before lane `cut`, which may lie outside the pack. It is computed whole, and the lanes at
  /// the edge are mended.
  template <int N, int Rows, bool Planes = false>
  RAFTER_HOST_INLINE void step(int64_t x, int64_t& seam, bool stream) const {
    const int64_t apart = Planes ? grid.nx * grid.ny : grid.nx;
    const bool at_edge = rx > 0 && x >= seam;
    const auto take_cut = [&] {
      const int64_t cut = seam + N + rx - 1 - x;
      if (cut <= N - rx) seam += grid.nx;
      return cut;
    };
    pack<T, N> values[Rows][field_count<K>];
    if (keeps_edges<K> || !at_edge) [[likely]] {
      compute<false, Planes>(values, x, 0);
    } else if constexpr (!keeps_edges<K> && N * Rows == line) {
      compute<true, Planes>(values, x, take_cut());
    } else {
      take_cut();
      for (int r = 0; r < Rows; ++r) run(x + r * apart, x + r * apart + N, {0, stream});
      return;
    }
    if (keeps_edges<K> && at_edge) [[unlikely]] {
      // Or the values that are kept would be held in registers for this rare case.
      cpu::hide(x);
      const int64_t cut = take_cut();
      RAFTER_UNROLL
      for (int r = 0; r < Rows; ++r) {
        RAFTER_UNROLL
        for (int f = input_count<K>; f < (keeps_edges<K> ? field_count<K> : 0); ++f)
          values[r][f] = values[r][f].with_lanes(cut - rx, cut + rx, kept<N>(f, x + r * apart));
      }
    }
    RAFTER_UNROLL
    for (int r = 0; r < Rows; ++r) {
      store<input_count<K>, K::info.updated>(x + r * apart, values[r], false);
      store<read_count<K>, K::info.outputs>(x + r * apart, values[r], stream);
    }
  }

  /// The compiler finds the loads and terms that several rows have in common. Those, like the
  /// values of many fields, fit the registers only one vector at a time.
  template <bool Seam, bool Planes, int N, int Rows>
  RAFTER_HOST_INLINE void compute(pack<T, N> (&values)[Rows][field_count<K>], int64_t x,
                                  int64_t cut) const {
    constexpr int n = Rows > 1 || field_count<K> > 16 ? pack<T, N>::width : N;
    RAFTER_UNROLL
    for (int along = 0; along < N; along += n) {
      RAFTER_UNROLL
      for (int r = 0; r < Rows; ++r) {
        const source<n, Seam, (Rows > 1), Planes> from{*this, x, along, r,
                                                       static_cast<T>(cut - along)};
        const auto point = evaluate<Left, pack<T, n>>(grid.object, from);
        RAFTER_UNROLL
        for (int f = input_count<K>; f < field_count<K>; ++f)
          values[r][f].insert(along, point.field[f]);
      }
    }
  }

  template <int N, bool Seam, bool SharedRows, bool Planes>
  struct source {
    const stencil_row& row;
    int64_t x;
    int along, down;
    T cut;

    template <int Field, int D0, int D1, int D2>
    RAFTER_INLINE pack<T, N> at() const {
      const int64_t nx = row.grid.nx;
      const int64_t start = !SharedRows ? row.index(Field, D1, D2)
                            : Planes ? row.index(Field) + D1 * nx + (D2 + down) * nx * row.grid.ny
                            : ry > 0 ? row.index(Field, 0, D2) + (D1 + down) * nx
                                     : row.index(Field) + (D2 + down) * nx;
      const auto value = beside<Field, D0>(start);
      if constexpr (!Seam || D0 == 0) {
        return value;
      } else if constexpr (edge_of<K> == edge_rule::periodic && D0 > 0) {
        return value.with_lanes(cut - D0, cut,
                                row.template load<N, D0>(Field, start, x - nx, along));
      } else if constexpr (edge_of<K> == edge_rule::periodic) {
#ifndef RAFTER_DEVICE_PASS
        // The next row's end is read before the stream gets there.
        if (along == 0) cpu::prefetch(row.address(Field, start, x + 2 * nx), 0);
#endif
        return value.with_lanes(cut, cut - D0,
                                row.template load<N, D0>(Field, start, x + nx, along));
      } else if constexpr (D0 > 0) {
        return value.with_lanes(cut - D0, cut, at<Field, D0 - 1, D1, D2>());
      } else {
        return value.with_lanes(cut, cut - D0, at<Field, D0 + 1, D1, D2>());
      }
    }
    /// A vector as wide as a line would straddle two, which takes two loads.
    template <int Field, int D>
    RAFTER_INLINE pack<T, N> beside(int64_t start) const {
      if constexpr (Planes && N == line && D != 0 && D > -N && D < N) {
        constexpr int before = D < 0 ? -N : 0;
        return cpu::shifted<D - before>(row.template load<N, before>(Field, start, x, along),
                                        row.template load<N, before + N>(Field, start, x, along),
                                        std::make_integer_sequence<int, N>());
      } else {
        return row.template load<N, D>(Field, start, x, along);
      }
    }
    RAFTER_INLINE linear_place place() const {
      return {row.grid.axes,
              row.first + x + along + down * row.grid.nx * (Planes ? row.grid.ny : 1)};
    }
  };

  RAFTER_INLINE int64_t index(int f, int d1 = 0, int d2 = 0) const {
    const int g = group_of<K>(f) == evolving_fields ? groups - 1 : 0;
    return f >= read_count<K>
               ? out
               : centre[g] + (d1 == 0 ? 0 : rows[g][ry + d1]) + (d2 == 0 ? 0 : planes[g][rz + d2]);
  }

  /// Of index `start + x`. GCC adds up all but `x` before the loop only for integers, and only if
  /// it cannot factor out the element's size.
  RAFTER_INLINE T* address(int f, int64_t start, int64_t x) const {
    if constexpr (S == storage_class::rows) {
      const auto row = reinterpret_cast<std::uintptr_t>(grid.fields[f]) + start * sizeof(T);
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      return reinterpret_cast<T*>(row + (x << (sizeof(T) == 4 ? 2 : 3)));
    } else {
      const auto line_start = reinterpret_cast<std::uintptr_t>(
          grid.fields[f] + cpu::offset<S>(start + x, grid.of(f).stride));
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      return reinterpret_cast<T*>(line_start + moved[group_of<K>(f)]);
    }
  }

  template <int N, int D = 0>
  RAFTER_INLINE pack<T, N> load(int f, int64_t start, int64_t x, int along = 0) const {
    if constexpr (S == storage_class::rows) {
      return pack<T, N>::load(address(f, start, x) + along + D);
    } else {
      // A vector that reaches into the next line, which may lie in another block, is made of two.
      constexpr int width = pack<T, N>::width;
      pack<T, N> result;
      RAFTER_UNROLL
      for (int l = 0; l < N; l += width) {
        const int in_line = (along + l + D) & (line - 1);
        const T* from = address(f, start, x + (along + l + D - in_line));
        if (in_line + width <= line) {
          result.insert(l, pack<T, width>::load(from + in_line));
        } else {
          const T* next = address(f, start, x + (along + l + D - in_line + line));
          result.insert(l, cpu::shifted<D&(width - 1)>(pack<T, width>::load(from + line - width),
                                                       pack<T, width>::load(next),
                                                       std::make_integer_sequence<int, width>()));
        }
      }
      return result;
    }
  }

  template <int N>
  RAFTER_HOST_INLINE pack<T, N> kept(int f, int64_t x) const {
    return load<N>(kept_source<K>(f), index(kept_source<K>(f)), x);
  }

  template <int First, int Count, int N>
  RAFTER_HOST_INLINE void store(int64_t x, const pack<T, N>* values, bool stream) const {
    RAFTER_UNROLL
    for (int f = First; f < First + Count; ++f)
      cpu::store(address(f, index(f), x), values[f], stream);
  }
};

}  // namespace rafter
