#pragma once

#include "rafter/benchmarks/engine/cpu/access.hpp"
#include "rafter/benchmarks/engine/cpu/parts.hpp"
#include "rafter/benchmarks/engine/grid/stencil_grid.hpp"

namespace rafter {

/// The blocked stencil on a CPU for AoS, and for AoSoA whose rows do not start lines. A thread
/// reads each row of its tile once, and stages the fields in rings of plain rows, from which every
/// neighbour is a single load.
template <class Space, kernel K, class T, bool Left, storage_class S>
class cpu_staged {
 public:
  static constexpr const traversal* kind = &traversals::blocked;

  static void launch(const Space& space, const operands& args) {
    const cpu_staged self(args);
    auto* rings = static_cast<T*>(
        args.spare->reserve(workspace::scratch, self.room_ * space.concurrency() * sizeof(T)));
    on_each_part<false>(space, args, [&](int part, int parts) {
      cpu_staged(self).tiles(rings + part * self.room_, part, parts);
    });
  }

 private:
  using grid_type = stencil_grid<K, T, Left>;
  static constexpr int line = cpu::line<T>;
  using value = pack<T, line>;
  static constexpr int rx = grid_type::x_radius;
  static constexpr int ry = grid_type::row_radius;
  static constexpr int rz = grid_type::plane_radius;
  static constexpr int reads = read_count<K>;
  static constexpr int evolving = evolving_count<K>;
  /// On each side of a staged row, for the halo and for lines that straddle the row's ends.
  static constexpr int margin = round_up(rx, line) + line;
  /// An updated field's row is visited again to be written. Fields without neighbours are staged on
  /// that visit, which keeps their rings short.
  static constexpr bool revisits = K::info.updated > 0 && rz > 0;

  struct ring {
    int64_t lag;   ///< Elements from the row that is computed to the one that is staged.
    int64_t size;  ///< In elements.
    bool late;     ///< Whether it is staged on the second visit.
    T* begin = nullptr;
    int64_t newest = 0;
  };

  /// A row of the tile, or of its halo.
  struct tile_row {
    int64_t y, z;
  };

  /// The whole lines that cover a row's part in the tile.
  struct stretch {
    int64_t first, end;  ///< The first line's point, and the end of that part.
    int64_t shift;       ///< From a point to its place in a staged row.
  };

  explicit cpu_staged(const operands& args)
      : grid_(args),
        points_(args.points),
        block_x_(std::min(grid_.nx, args.task.tuned(keys::block_x))),
        block_y_(std::min(grid_.ny, args.task.tuned(keys::block_y))),
        rows_ahead_(std::min<int64_t>(
            64, ceil_div(args.task.tuned(keys::prefetch), block_x_ * int64_t{sizeof(T)}))),
        // An odd number of lines spreads the rows over the cache's sets.
        pitch_((ceil_div(block_x_ + 2 * margin, line) | 1) * line),
        stream_(cpu::streams<K, T>(args, 0)) {
    std::copy_n(args.task.reaches.begin(), reads, reaches_);
    room_ = size_rings(block_y_ + 2 * ry);
  }

  int64_t size_rings(int64_t height) {
    int64_t total = 0;
    for (int f = 0; f < reads; ++f) {
      const reach& r = reaches_[f];
      const bool late = revisits && r.span(1) == 0 && r.span(2) == 0;
      const int64_t lag = late ? 0 : rz * height + ry;
      rings_[f] = {lag * pitch_, (lag - r.low[2] * height - r.low[1] + 1) * pitch_, late};
      total += rings_[f].size;
    }
    return total;
  }

  void tiles(T* room, int part, int parts) {
    const int64_t across = ceil_div(grid_.nx, block_x_);
    for_each_march(across * ceil_div(grid_.ny, block_y_), grid_.nz, rz, part, parts,
                   [&](int64_t tile, int64_t z0, int64_t z1) {
                     x0_ = tile % across * block_x_;
                     y0_ = tile / across * block_y_;
                     x1_ = std::min(grid_.nx, x0_ + block_x_);
                     y1_ = std::min(grid_.ny, y0_ + block_y_);
                     march(room, z0, z1);
                   });
    release();
    cpu::finish_stores(stream_);
  }

  void advance(tile_row& row, int halo) const {
    row = row.y + 1 < y1_ + halo ? tile_row{row.y + 1, row.z} : tile_row{y0_ - halo, row.z + 1};
  }

  RAFTER_HOST_INLINE stretch lines_of(tile_row row, int halo) const {
    const int64_t start =
        grid_.point(0, within(edge_of<K>, row.y, grid_.ny), within(edge_of<K>, row.z, grid_.nz));
    return {(start + std::max<int64_t>(0, x0_ - halo)) & -line,
            start + std::min(grid_.nx, x1_ + halo), margin - start - x0_};
  }

  void march(T* room, int64_t z0, int64_t z1) {
    size_rings(y1_ - y0_ + 2 * ry);
    for (ring& r : rings_) r.begin = std::exchange(room, room + r.size);
    tile_row soon{y0_ - ry, z0 - rz}, soon_late{y0_, z0};
    for (int64_t n = 0; n < rows_ahead_; ++n) {
      advance(soon, ry);
      advance(soon_late, 0);
    }
    for (tile_row lead{y0_ - ry, z0 - rz}; lead.z < z1 + rz; advance(lead, ry), advance(soon, ry)) {
      const tile_row row{lead.y - ry, lead.z - rz};
      const bool computes = row.y >= y0_ && row.z >= z0;
      const int64_t ahead = lines_of(soon, rx).first;
      stage<false>(lead, !computes && rows_ahead_ > 0, ahead);
      if (computes) {
        if constexpr (revisits) stage<true>(row, false, 0);
        compute(lines_of(row, 0), !keeps_edges<K> || grid_.inner_row(row.y, row.z), ahead,
                revisits ? lines_of(soon_late, 0).first : 0);
        advance(soon_late, 0);
      }
      for (ring& r : rings_) r.newest = r.newest + pitch_ == r.size ? 0 : r.newest + pitch_;
    }
  }

  /// A line of every field, since memory is fastest in order. For the second visit, those it
  /// stages.
  RAFTER_HOST_INLINE void prefetch(int64_t point, bool late) const {
    RAFTER_UNROLL
    for (int f = 0; f < reads; ++f) {
      const int64_t at = cpu::offset<S>(point, grid_.of(f).stride);
      if constexpr (S == storage_class::interleaved) {
        // Each field asks for one of the lines that they share.
        cpu::prefetch<2>(grid_.fields[f < evolving ? 0 : evolving], at + f * line);
      } else if (!late || rings_[f].late) {
        cpu::prefetch<2>(grid_.fields[f], at);
      }
    }
  }

  /// May meanwhile prefetch from point `ahead` on.
  template <bool Late>
  RAFTER_HOT_LOOP void stage(tile_row row, bool fetches, int64_t ahead) const {
    const stretch s = lines_of(row, rx);
    const int64_t end = std::min(s.end, points_ & -line);
    // A copy, which no store through a field can alias.
    cpu_staged self = *this;
    const auto& grid = self.grid_;
    T* to[reads];
    RAFTER_UNROLL
    for (int f = 0; f < reads; ++f)
      to[f] = revisits && rings_[f].late != Late ? nullptr : rings_[f].begin + rings_[f].newest;
    for (int64_t p = s.first; p < end; p += line) {
      cpu::hide(p);
      if (fetches) self.prefetch(p + (ahead - s.first), false);
      value fields[reads];
      cpu::load_fields<S, 0, evolving>(grid.fields.field, p, grid.of(0).stride, fields);
      cpu::load_fields<S, evolving, reads>(grid.fields.field, p, grid.group[fixed_fields].stride,
                                           fields);
      RAFTER_UNROLL
      for (int f = 0; f < reads; ++f) {
        if (!revisits || to[f] != nullptr) fields[f].store(to[f] + (p + s.shift));
      }
    }
    // The halo beyond the grid's edges, and the grid's last points if they fill no line.
    const int64_t start = margin - s.shift - x0_;
    constexpr int halo = keeps_edges<K> ? 0 : rx;
    const int64_t from[] = {std::max<int64_t>(x0_ - rx, -halo),
                            std::max({x0_ - rx, end - start, int64_t{0}})};
    const int64_t until[] = {0, std::min(x1_ + rx, grid.nx + halo)};
    for (int side = 0; side < 2; ++side) {
      for (int64_t x = from[side]; x < until[side]; ++x) {
        const int64_t point = start + within(edge_of<K>, x, grid.nx);
        RAFTER_UNROLL
        for (int f = 0; f < reads; ++f) {
          if (!revisits || to[f] != nullptr)
            to[f][x - x0_ + margin] = grid.fields[f][cpu::offset<S>(point, grid.of(f).stride)];
        }
      }
    }
  }

  template <int N>
  struct source {
    const cpu_staged& self;
    int64_t shift, point;

    template <int Field, int D0, int D1, int D2>
    RAFTER_INLINE pack<T, N> at() const {
      const ring& r = self.rings_[Field];
      int64_t row = r.newest - r.lag + (D2 * (self.y1_ - self.y0_ + 2 * ry) + D1) * self.pitch_;
      row += row >> 63 & r.size;
      const auto start = reinterpret_cast<std::uintptr_t>(r.begin + row) + shift * sizeof(T);
      // NOLINTNEXTLINE(performance-no-int-to-ptr): GCC adds up only integers before the loop.
      return pack<T, N>::load(reinterpret_cast<T*>(start + (point << (sizeof(T) == 4 ? 2 : 3))) +
                              D0);
    }
    RAFTER_INLINE linear_place place() const { return {self.grid_.axes, point}; }
  };

  RAFTER_HOT_LOOP void compute(stretch s, bool inner, int64_t ahead, int64_t late_ahead) {
    constexpr int inputs = input_count<K>;
    cpu_staged self = *this;
    const auto& grid = self.grid_;
    const int64_t begin = margin - s.shift, start = begin - x0_;
    // Points that are not kept, and then those that need no care.
    const int64_t low = !keeps_edges<K> ? begin : inner ? std::max(begin, start + rx) : s.end;
    const int64_t high = keeps_edges<K> ? std::min(s.end, start + grid.nx - rx) : s.end;
    const auto plain = static_cast<std::uint64_t>(std::max<int64_t>(0, high - line + 1 - low));
    for (int64_t p = s.first; p < s.end; p += line) {
      cpu::hide(p);
      if (self.rows_ahead_ > 0) {
        self.prefetch(p + (ahead - s.first), false);
        if (revisits) self.prefetch(p + (late_ahead - s.first), true);
      }
      value values[field_count<K>];
      // The values of many fields fit the registers only one vector at a time.
      constexpr int n = field_count<K> > 16 ? value::width : line;
      RAFTER_UNROLL
      for (int l = 0; l < line; l += n) {
        auto result = evaluate<Left, pack<T, n>>(grid.object, source<n>{self, s.shift, p + l});
        RAFTER_UNROLL
        for (int f = inputs; f < field_count<K>; ++f) values[f].insert(l, result.field[f]);
      }
      if (static_cast<std::uint64_t>(p - low) >= plain) [[unlikely]] {
        cpu::hide(p);
        if constexpr (keeps_edges<K>) {
          const source<line> from{self, s.shift, p};
          static_for<field_count<K>, inputs>([&](auto f) {
            values[f] = from.template at<kept_source<K>(f), 0, 0, 0>().with_lanes(low - p, high - p,
                                                                                  values[f]);
          });
        }
        if (p < begin || p + line > s.end) {
          RAFTER_UNROLL
          for (int f = inputs; f < field_count<K>; ++f) part_[f] = values[f];
          hold(p, std::max<int64_t>(0, begin - p), std::min<int64_t>(line, s.end - p));
          continue;
        }
      }
      cpu::store_fields<S, K::info.updated>(
          grid.fields.field + inputs, p, grid.group[fixed_fields].stride, values + inputs, false);
      cpu::store_fields<S, K::info.outputs>(grid.fields.field + reads, p,
                                            grid.group[output_fields].stride, values + reads,
                                            self.stream_);
    }
  }

  /// Keeps those lanes of `part_`. The next row often completes the line, which can then be
  /// streamed.
  [[gnu::noinline]] void hold(int64_t point, int64_t first, int64_t last) {
    if (point != held_point_ || first != held_last_) {
      release();
      held_first_ = first;
    }
    for (int f = input_count<K>; f < field_count<K>; ++f)
      held_[f] = held_[f].with_lanes(first, last, part_[f]);
    held_point_ = point;
    held_last_ = last;
    if (last == line) release();
  }

  [[gnu::noinline]] void release() {
    const bool whole = held_first_ == 0 && held_last_ == line;
    if (whole)
      cpu::store_fields<S, K::info.outputs>(grid_.fields.field + reads, held_point_,
                                            grid_.group[output_fields].stride, held_ + reads,
                                            stream_);
    for (int f = input_count<K>; f < (whole ? reads : field_count<K>); ++f) {
      for (int64_t l = held_first_; l < held_last_; ++l)
        grid_.fields[f][cpu::offset<S>(held_point_ + l, grid_.of(f).stride)] = held_[f].lane(l);
    }
    held_first_ = held_last_ = 0;
  }

  grid_type grid_;
  int64_t points_, block_x_, block_y_, rows_ahead_, pitch_;
  bool stream_;
  reach reaches_[reads];
  ring rings_[reads];
  int64_t room_ = 0;
  int64_t x0_ = 0, x1_ = 0, y0_ = 0, y1_ = 0;
  value part_[field_count<K>] = {}, held_[field_count<K>] = {};
  int64_t held_point_ = -1, held_first_ = 0, held_last_ = 0;
};

}  // namespace rafter
