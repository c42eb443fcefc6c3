#pragma once

#include "rafter/benchmarks/engine/gpu/direct.hpp"
#include "rafter/benchmarks/engine/gpu/teams.hpp"
#include "rafter/benchmarks/engine/gpu/window.hpp"

namespace rafter {

/// The blocked stencil for GPUs. A team covers a tile of a plane, and each thread marches its
/// points through `march` planes with their neighbourhood in registers. It loads only the leading
/// plane, whose side neighbours its team mates load at the same time, so the first-level cache
/// serves them.
template <class Space, kernel K, class T, bool Left, storage_class S>
struct team_stencil {
  static constexpr const traversal* kind = &traversals::blocked;
  using grid_type = stencil_grid<K, T, Left>;
  static constexpr int radius = radius_of<K>;
  static constexpr int row_radius = grid_type::row_radius;

  /// A thread takes `Width` neighbouring points. If `Ragged`, rows may start at any element and end
  /// within a thread's points, and each access is wide only where it is whole and aligned.
  template <int Width, bool Ragged>
  struct body {
    using window = register_window<T, read_count<K>, radius, row_radius, Width>;

    grid_type grid;
    team_tiles tiles;
    int prefetch;
    int64_t plane;  ///< Elements from one plane to the next.

    struct source {
      const window& values;
      int lane;
      linear_place where;

      RAFTER_INLINE linear_place place() const { return where; }

      template <int Field, int D0, int D1, int D2>
      RAFTER_INLINE pack<T> at() const {
        return values.at(Field, lane, D0, D1, D2);
      }
    };

    /// Where a thread's neighbours lie within a plane. Clamping them serves both edge rules, since
    /// kept edges discard what they compute.
    struct neighbourhood {
      int64_t row[window::rows];
      int column[window::columns];
    };

    RAFTER_INLINE neighbourhood around(int64_t x, int64_t y) const {
      const int stride = Width > 1 ? 1 : static_cast<int>(grid.group[0].stride);
      neighbourhood n;
      RAFTER_UNROLL
      for (int r = -row_radius; r <= row_radius; ++r) {
        n.row[r + row_radius] = r == 0 ? 0 : (grid.nearest(y + r, grid.ny) - y) * grid.nx * stride;
      }
      RAFTER_UNROLL
      for (int l = -radius; l < Width + radius; ++l) {
        n.column[l + radius] = static_cast<int>(grid.nearest(x + l, grid.nx) - x) * stride;
      }
      return n;
    }

    RAFTER_INLINE static bool is_wide(const T* first, const neighbourhood& n) {
      return !Ragged || (n.column[radius + Width - 1] == Width - 1 &&
                         reinterpret_cast<std::uintptr_t>(first) % sizeof(group<T, Width>) == 0);
    }

    /// Clang would otherwise merge a narrow branch with the wide one, into narrow accesses.
    RAFTER_INLINE static void keep_apart() {
#ifdef __HIP_DEVICE_COMPILE__
      asm volatile("");
#endif
    }

    RAFTER_INLINE void load(typename window::plane& to, int64_t centre,
                            const neighbourhood& n) const {
      RAFTER_UNROLL
      for (int r = 0; r < window::rows; ++r) {
        RAFTER_UNROLL
        for (int f = 0; f < read_count<K>; ++f) {
          const T* from = grid.fields[f] + centre + n.row[r];
          group<T, Width> own;
          if (is_wide(from, n)) {
            own = group<T, Width>::load(from);
          } else {
            RAFTER_UNROLL
            for (int l = 0; l < Width; ++l) own.lane[l] = from[n.column[radius + l]];
            keep_apart();
          }
          RAFTER_UNROLL
          for (int c = 0; c < window::columns; ++c) {
            to.value[f][r][c] =
                c >= radius && c < radius + Width ? own.lane[c - radius] : from[n.column[c]];
          }
        }
      }
    }

    /// Bit l of `computed` is clear if lane l is on a kept edge.
    RAFTER_INLINE void compute(const window& values, int64_t centre, int64_t first_point,
                               int computed, const neighbourhood& n) const {
      group<T, Width> results[field_count<K>];
      RAFTER_UNROLL
      for (int l = 0; l < Width; ++l) {
        const source from{values, l, {grid.axes, first_point + l}};
        const auto point = evaluate<Left, pack<T>>(grid.object, from);
        const bool kept = keeps_edges<K> && (computed >> l & 1) == 0;
        RAFTER_UNROLL
        for (int f = input_count<K>; f < field_count<K>; ++f) {
          results[f].lane[l] =
              kept ? values.at(kept_source<K>(f), l, 0, 0, 0) : point.field[f].lane(0);
        }
      }
      RAFTER_UNROLL
      for (int f = input_count<K>; f < field_count<K>; ++f) {
        T* to = grid.fields[f] + centre;
        if (is_wide(to, n)) {
          results[f].store(to);
        } else {
          // With == nvcc would index by the column, and so keep the results in local memory.
          RAFTER_UNROLL
          for (int l = 0; l < Width; ++l) {
            if (n.column[radius + l] >= l) to[l] = results[f].lane[l];
          }
          keep_apart();
        }
      }
    }

    template <class Member>
    RAFTER_INLINE void tile(const Member& team, int64_t t) const {
      const auto own = tiles.locate(team.team_rank(), t);
      const int64_t x = own.group * Width;
      const int64_t y = own.y;
      const int march = tiles.march;
      if (x >= grid.nx || y >= grid.ny) return;
      const neighbourhood n = around(x, y);
      int inner_lanes = 0;
      RAFTER_UNROLL
      for (int l = 0; l < Width; ++l)
        inner_lanes |= (grid.inner_x(x + l) && grid.inner_y(y) ? 1 : 0) << l;

      // Planes count from the march's first, in 32 bits. The grid has those in [bottom, top).
      const int64_t first = own.z;
      const int bottom = -static_cast<int>(std::min(first, int64_t{radius}));
      const int top = static_cast<int>(std::min(grid.nz - first, int64_t{march} + radius));
      const int count = std::min(march, top);
      const int64_t start = grid.point(x, y, first) * grid.group[0].stride;
      const auto centre = [&](int z) {
        return start + std::min(std::max(z, bottom), top - 1) * plane;
      };
      const auto fetch = [&](int z) {
        RAFTER_UNROLL
        for (int f = 0; f < read_count<K>; ++f) {
          if (z < top) prefetch_to_l2(grid.fields[f] + start + z * plane);
        }
      };

      for (int z = 0; z < prefetch; ++z) fetch(radius + z);
      window values{};
      RAFTER_UNROLL
      for (int z = -radius; z < radius; ++z) load(values.advance(), centre(z), n);
      RAFTER_ROLLED
      for (int z = 0; z < count; ++z) {
        load(values.advance(), centre(z + radius), n);
        if (prefetch > 0) fetch(z + radius + prefetch);
        const bool inner = z - radius >= bottom && z + radius < top;
        compute(values, start + z * plane, grid.point(x, y, first + z), inner ? inner_lanes : 0, n);
      }
    }
  };

  static void launch(const Space& space, const operands& args) {
    if constexpr (fits_registers(K::info) && !in_blocks<S>) {
      const grid_type grid(args);
      const int64_t stride = grid.group[0].stride;
      if (grid.is_linear() && grid.of(0).stride == stride &&
          grid.of(field_count<K> - 1).stride == stride) {
        if constexpr (S == storage_class::rows) {
          if (grid.nx % widest<T> == 0 && fields_allow_wide_access<K>(args))
            return launch_with<widest<T>, false>(space, args, grid);
        }
        // Several fields put enough loads in flight by themselves.
        constexpr bool pairs = S == storage_class::rows && read_count<K> == 1;
        return launch_with<(pairs ? 2 : 1), pairs>(space, args, grid);
      }
    }
    team_direct<Space, K, T, Left, S>::launch(space, args);
  }

  template <int Width, bool Ragged>
  static void launch_with(const Space& space, const operands& args, const grid_type& grid) {
    const body<Width, Ragged> work{grid, team_tiles::over(args, ceil_div(grid.nx, Width)),
                                   static_cast<int>(args.task.tuned(keys::prefetch)),
                                   grid.point(0, 0, 1) * grid.group[0].stride};
    launch_teams<false, stencil_bounds>(space, args, work.tiles.threads, work.tiles.count, work);
  }
};

}  // namespace rafter
