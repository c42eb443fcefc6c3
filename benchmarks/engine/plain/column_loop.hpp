#pragma once

#include "rafter/benchmarks/engine/cpu/memory.hpp"
#include "rafter/benchmarks/engine/cpu/parts.hpp"
#include "rafter/benchmarks/engine/grid/column_grid.hpp"
#include "rafter/benchmarks/engine/grid/plain_grid.hpp"
#include "rafter/benchmarks/engine/runtime/spaces.hpp"

namespace rafter {

/// The baseline for column kernels: a Kokkos loop over the columns. The scratch fields are
/// temporary arrays of the grid's size on a GPU, and each thread's own on a CPU.
template <class Space, kernel K, class T, bool Left, storage_class S>
struct column_loop {
  static constexpr const traversal* kind = &traversals::loop;
  using grid_type = column_grid<K, T, Left, plain_grid<K, T, Left, S>>;

  /// Where the levels are the slowest dimension, a user's inner loop runs along a row of columns.
  static constexpr int together = 16;

  grid_type columns;
  T* scratch;

  static void launch(const Space& space, const operands& args) {
    const grid_type columns(args);
    const int64_t count = columns.ni * columns.nj;
    if constexpr (is_device<Space>) {
      using policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<int64_t>>;
      launch_on<false>(args, policy(space, 0, count),
                       column_loop{columns, grid_type::whole_scratch(args)});
    } else {
      const int64_t size = columns.levels * K::info.scratch * together;
      auto* scratch = static_cast<T*>(
          args.spare->reserve(workspace::scratch, size * space.concurrency() * sizeof(T)));
      on_each_part<false>(space, args, [&](int part, int parts) {
        column_loop{columns, scratch + part * size}.share(share_begin(count, part, parts),
                                                          share_begin(count, part + 1, parts));
      });
    }
  }

  /// N columns from (i, j) on. If those are several, their neighbours along the row are in the
  /// grid.
  template <int N>
  struct source {
    const column_loop& loop;
    int64_t i, j;
    T* scratch;
    int64_t pitch;  ///< From one scratch value to the next.

    template <int Field>
    RAFTER_INLINE T& element(int64_t at_i, int64_t at_j, int level) const {
      const auto& grid = loop.columns.grid;
      const int64_t x = Left ? at_i : level;
      const int64_t y = !grid_type::three ? 0 : Left ? at_j : at_i;
      const int64_t z = Left ? level : grid_type::three ? at_j : at_i;
      if constexpr (Field < field_count<K>) {
        return grid.template at<Field>(x, y, z);
      } else {
        return scratch[(int64_t{level} * K::info.scratch + Field - field_count<K>)*pitch];
      }
    }
    template <int Field, int DX, int DY>
    RAFTER_INLINE pack<T, N> load(int z) const {
      const auto& c = loop.columns;
      constexpr int di = grid_type::template di<DX, DY>;
      constexpr int dj = grid_type::template dj<DX, DY>;
      // With kept edges, a column that is computed has all its neighbours.
      const int64_t at_i = keeps_edges<K> || N > 1 ? i + di : c.grid.template beside<di>(i, c.ni);
      const int64_t at_j = keeps_edges<K> ? j + dj : c.grid.template beside<dj>(j, c.nj);
      if constexpr (S == storage_class::rows || Field >= field_count<K>) {
        return pack<T, N>::load(&element<Field>(at_i, at_j, z));
      } else {
        return pack<T, N>::of_lanes([&](int l) { return element<Field>(at_i + l, at_j, z); });
      }
    }
    template <int Field>
    RAFTER_INLINE void store(int z, const pack<T, N>& value) const {
      if constexpr (S == storage_class::rows || Field >= field_count<K>) {
        value.store(&element<Field>(i, j, z));
      } else {
        for (int l = 0; l < N; ++l) element<Field>(i + l, j, z) = value.lane(l);
      }
    }
    /// A loop along whole rows gets its lines from the hardware's prefetchers. These columns are
    /// too few for that, so they fetch the next ones themselves.
    RAFTER_INLINE void enter([[maybe_unused]] int z) const {
#ifndef RAFTER_DEVICE_PASS
      if constexpr (N == together) {
        static_for<field_count<K>>([&](auto field) __attribute__((always_inline)) {
          constexpr int f = decltype(field)::value;
          for (int l = 0; l < N; l += cpu::line<T>) {
            const int within_record = S == storage_class::interleaved ? f * (cpu::line<T> - 1) : 0;
            cpu::prefetch<2>(&element<f>(i + 2 * N + l, j, z), within_record);
          }
        });
      }
#endif
    }
    RAFTER_INLINE linear_place place() const { return loop.columns.place(i, j); }
  };

  RAFTER_FLAT void one_column(int64_t i, int64_t j, T* own_scratch, int64_t pitch) const {
    if (!columns.computes(i, j)) return columns.keep(i, j);
    sweep<pack<T>>(columns.grid.object, source<1>{*this, i, j, own_scratch, pitch}, columns.levels);
  }

  /// A GPU's thread, whose scratch values lie beside its neighbours'.
  RAFTER_INLINE void operator()(int64_t column) const {
    one_column(column % columns.ni, column / columns.ni,
               K::info.scratch > 0 ? scratch + column : nullptr, columns.ni * columns.nj);
  }

  RAFTER_HOT_LOOP void share(int64_t column, int64_t end) const {
    // A copy, whose members no store can change.
    const column_loop self = *this;
    while (column < end) {
      if constexpr (Left) {
        if (self.side_by_side<together>(column, end) || self.side_by_side<4>(column, end)) continue;
      }
      self.one_column(column % columns.ni, column / columns.ni, scratch, 1);
      ++column;
    }
  }

  /// Takes the next N columns, unless the row or the share ends or has an edge within them.
  template <int N>
  RAFTER_HOST_INLINE bool side_by_side(int64_t& column, int64_t end) const {
    const int64_t i = column % columns.ni;
    const int64_t j = column / columns.ni;
    const int64_t edge = keeps_edges<K> ? 0 : radius_of<K>;
    if (column + N > end || i < edge || i + N + edge > columns.ni || !columns.computes(i, j) ||
        !columns.computes(i + N - 1, j))
      return false;
    sweep<pack<T, N>>(columns.grid.object, source<N>{*this, i, j, scratch, N}, columns.levels);
    column += N;
    return true;
  }
};

}  // namespace rafter
