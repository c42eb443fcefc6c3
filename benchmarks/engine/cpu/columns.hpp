#pragma once

#include "rafter/benchmarks/engine/cpu/access.hpp"
#include "rafter/benchmarks/engine/cpu/parts.hpp"
#include "rafter/benchmarks/engine/grid/column_grid.hpp"

namespace rafter {

/// Column kernels on a CPU. Each lane of a pack is a column, and the scratch fields stay in cache.
template <class Space, kernel K, class T, bool Left, storage_class S>
class cpu_columns {
 public:
  static constexpr const traversal* kind = &traversals::columns;

  static void launch(const Space& space, const operands& args) {
    const cpu_columns self(args);
    const int64_t size = self.columns_.levels * K::info.scratch * wide;
    auto* scratch = static_cast<T*>(
        args.spare->reserve(workspace::scratch, size * space.concurrency() * sizeof(T)));
    on_each_part<false>(
        space, args, [&](int part, int parts) { self.share(scratch + part * size, part, parts); });
  }

 private:
  using grid_type = column_grid<K, T, Left>;
  static constexpr int line = cpu::line<T>;
  static constexpr bool adjacent = Left && S == storage_class::rows;
  /// A level waits for the one before, so only more columns keep the arithmetic units busy.
  static constexpr int wide = Left && !in_blocks<S> ? 2 * line : line;
  static constexpr int radius = radius_of<K>;

  explicit cpu_columns(const operands& args)
      : columns_(args), distance_(args.task.tuned(keys::prefetch) / int64_t{sizeof(T)}) {}

  /// Whole packs of columns whose neighbours along the row are all in the grid.
  struct source : grid_type::template source<wide> {
    int64_t distance;

    RAFTER_INLINE int64_t lane_stride(const addressing& a) const {
      return cpu::offset<S>(grid_type::index(a, 1, 0, 0), a.stride);
    }

    template <int Field, int DX, int DY>
    RAFTER_INLINE pack<T, wide> load(int z) const {
      if constexpr (Field >= field_count<K>) {
        return pack<T, wide>::load(this->temporary(Field, z));
      } else {
        const auto& grid = this->columns.grid;
        const addressing& a = grid.of(Field);
        const int64_t row =
            grid.template beside<grid_type::template dj<DX, DY>>(this->j, this->columns.nj);
        const int64_t at = grid_type::index(a, this->i + grid_type::template di<DX, DY>, row, z);
#ifndef RAFTER_DEVICE_PASS
        if constexpr (Left && S == storage_class::interleaved && Field < read_count<K>) {
          if (a.stride == read_count<K>) {
            pack<T, wide> all[read_count<K>];
            cpu::read_records<read_count<K>>(grid.fields[0] + at * read_count<K>, all);
            return all[Field];
          }
        }
#endif
        return Left ? cpu::load<S, wide>(grid.fields[Field], at, a.stride)
                    : pack<T, wide>::gather(grid.fields[Field] + cpu::offset<S>(at, a.stride),
                                            lane_stride(a));
      }
    }

    template <int Field>
    RAFTER_INLINE void store(int z, const pack<T, wide>& value) const {
      if constexpr (Field >= field_count<K> || (Left && in_blocks<S>)) {
        grid_type::template source<wide>::template store<Field>(z, value);
      } else {
        const addressing& a = this->columns.grid.of(Field);
        T* to = this->columns.grid.fields[Field] +
                cpu::offset<S>(grid_type::index(a, this->i, this->j, z), a.stride);
        adjacent ? value.store(to) : value.scatter(to, lane_stride(a));
      }
    }

    /// No hardware prefetcher follows so many streams. This level of later columns is fetched.
    RAFTER_INLINE void enter([[maybe_unused]] int z) const {
#ifndef RAFTER_DEVICE_PASS
      if (distance == 0) return;
      const auto& grid = this->columns.grid;
      RAFTER_UNROLL
      for (int f = 0; f < field_count<K>; ++f) {
        const addressing& a = grid.of(f);
        const int64_t at =
            Left ? a.index(this->i + distance, this->j, z)
                 : grid_type::index(a, this->i + distance, this->j, 0) + int64_t{z} * wide;
        RAFTER_UNROLL
        for (int l = 0; l < wide; l += line) {
          // Each interleaved field fetches one of the lines that they share.
          const int spread = S == storage_class::interleaved
                                 ? (f < read_count<K> ? f : f - read_count<K>)*(line - 1)
                                 : 0;
          cpu::prefetch<2>(grid.fields[f], cpu::offset<S>(at + l, a.stride) + spread);
        }
      }
#endif
    }
  };

  RAFTER_HOT_LOOP void whole_packs(int64_t i, int64_t end, int64_t j, T* scratch) const {
    // A local copy, which stores through the fields cannot alias.
    const grid_type local = columns_;
    for (; i < end; i += wide)
      sweep<pack<T, wide>>(local.grid.object, source{{local, i, j, wide, scratch, wide}, distance_},
                           local.levels);
  }

  void share(T* scratch, int part, int parts) const {
    const auto& c = columns_;
    // Unless columns hold whole blocks of points, the next one is at no fixed distance.
    const bool regular = Left || !in_blocks<S> || c.levels % std::max(1, static_cast<int>(S)) == 0;
    const int64_t packs = ceil_div(c.ni, wide);
    const int64_t last = share_begin(packs * c.nj, part + 1, parts);
    const int64_t low = keeps_edges<K> ? -c.margin.low[c.along] : radius;
    const int64_t high = c.ni - (keeps_edges<K> ? c.margin.high[c.along] : radius);
    for (int64_t n = share_begin(packs * c.nj, part, parts); n < last;) {
      const int64_t j = n / packs;
      const int64_t taken = std::min(last - n, packs - n % packs);
      const int64_t end = std::min(c.ni, (n % packs + taken) * wide);
      for (int64_t i = n % packs * wide; i < end;) {
        const int64_t inner = std::min(end, high) - i;
        if (!c.computes(i, j)) {
          c.keep(i++, j);
        } else if (regular && i >= low && i % line == 0 && inner >= wide) {
          whole_packs(i, i + inner / wide * wide, j, scratch);
          i += inner / wide * wide;
        } else {
          const int64_t count = std::min(line - i % line, keeps_edges<K> ? inner : end - i);
          c.some_columns(i, j, static_cast<int>(count), scratch);
          i += count;
        }
      }
      n += taken;
    }
  }

  grid_type columns_;
  int64_t distance_;
};

}  // namespace rafter
