#pragma once

#include "rafter/benchmarks/engine/grid/stencil_grid.hpp"

namespace rafter {

/// A column kernel's grid. Columns are numbered by `i`, along the horizontal dimension that is
/// nearest in memory, and `j`, along the other if there is one.
template <kernel K, class T, bool Left, class Grid = stencil_grid<K, T, Left>>
struct column_grid {
  static constexpr bool three = K::info.rank == 3;
  static constexpr int scratch_fields = K::info.scratch;
  // The dimensions in memory order.
  static constexpr int up = Left ? 2 : 0;
  static constexpr int along = Left ? 0 : three ? 1 : 2;
  static constexpr int across = 3 - up - along;

  Grid grid;
  int64_t ni, nj, levels;
  reach margin;

  explicit column_grid(const operands& args)
      : grid(args),
        ni(args.task.grid()[along]),
        nj(args.task.grid()[across]),
        levels(args.task.grid()[up]),
        margin(args.task.kept_margin()) {}

  // A kernel's horizontal offsets, along and across.
  template <int DX, int DY>
  static constexpr int di = Left || !three ? DX : DY;
  template <int DX, int DY>
  static constexpr int dj = !three ? 0
                            : Left ? DY
                                   : DX;

  RAFTER_INLINE static int64_t index(const addressing& a, int64_t i, int64_t j, int64_t z) {
    return Left ? a.index(i, j, z) : three ? a.index(z, i, j) : a.index(z, 0, i);
  }
  RAFTER_INLINE T& element(int f, int64_t i, int64_t j, int64_t z) const {
    return grid.fields[f][grid.of(f).offset(index(grid.of(f), i, j, z))];
  }
  /// Of columns that follow each other from (i, j).
  RAFTER_INLINE linear_place place(int64_t i, int64_t j) const {
    const int64_t step = Left ? 1 : levels;
    return {grid.axes, (j * ni + i) * step, step};
  }

  RAFTER_INLINE bool computes(int64_t i, int64_t j) const {
    return i + margin.low[along] >= 0 && i + margin.high[along] < ni &&
           j + margin.low[across] >= 0 && j + margin.high[across] < nj;
  }

  RAFTER_INLINE void keep(int64_t i, int64_t j) const {
    for (int f = read_count<K>; f < field_count<K> && radius_of<K> > 0 && keeps_edges<K>; ++f) {
      for (int64_t z = 0; z < levels; ++z)
        element(f, i, j, z) = element(kept_source<K>(f), i, j, z);
    }
  }

  /// `count` of the columns from (i, j), in any storage and by the edge rule. Further lanes repeat
  /// the last. A scratch value is N elements, and `pitch` from the next.
  template <int N>
  struct source {
    const column_grid& columns;
    int64_t i, j;
    int count;
    T* scratch;
    int64_t pitch;

    RAFTER_INLINE int64_t lane(int l) const { return i + (l < count ? l : count - 1); }
    RAFTER_INLINE T* temporary(int field, int z) const {
      return scratch + (int64_t{z} * scratch_fields + field - field_count<K>)*pitch;
    }

    template <int Field, int DX, int DY>
    RAFTER_INLINE pack<T, N> load(int z) const {
      if constexpr (Field >= field_count<K>) {
        return pack<T, N>::load(temporary(Field, z));
      } else {
        const int64_t row = columns.grid.template beside<dj<DX, DY>>(j, columns.nj);
        return pack<T, N>::of_lanes([&](int l) {
          return columns.element(
              Field, columns.grid.template beside<di<DX, DY>>(lane(l), columns.ni), row, z);
        });
      }
    }
    template <int Field>
    RAFTER_INLINE void store(int z, const pack<T, N>& value) const {
      if constexpr (Field >= field_count<K>) {
        value.store(temporary(Field, z));
      } else {
        for (int l = 0; l < N && l < count; ++l)
          columns.element(Field, i + l, j, z) = value.lane(l);
      }
    }
    RAFTER_INLINE void enter(int /*z*/) const {}
    RAFTER_INLINE linear_place place() const { return columns.place(i, j); }
  };

  /// Up to a line of columns on a CPU. All storage shares this one copy.
  RAFTER_HOT_LOOP void some_columns(int64_t i, int64_t j, int count, T* scratch) const {
    constexpr int line = 64 / sizeof(T);
    sweep<pack<T, line>>(grid.object, source<line>{*this, i, j, count, scratch, line}, levels);
  }

  /// Room for every column's scratch fields, as a GPU needs it.
  static T* whole_scratch(const operands& args) {
    return static_cast<T*>(
        args.spare->reserve(workspace::scratch, args.points * K::info.scratch * sizeof(T)));
  }
};

}  // namespace rafter
