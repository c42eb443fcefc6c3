#pragma once

#include "rafter/engine/traversals/stencil_grid.hpp"
#include "rafter/engine/traversals/team_window.hpp"
#include "rafter/engine/traversals/teams.hpp"

namespace rafter {

/// The blocked stencil for GPUs. A team covers a tile of a plane, and each thread marches its
/// points through `march` planes with their neighbourhood in registers. It loads only the leading
/// plane, whose side neighbours its team mates load at the same time, so the first-level cache
/// serves them.
template <class Space, kernel K, class T, bool Left>
struct team_stencil {
  static constexpr traversal_kind kind = traversal_kind::blocked;
  using grid_type = stencil_grid<K, T, Left>;
  static constexpr int radius = radius_of<K>;
  static constexpr int row_radius = grid_type::row_radius;
  /// Planes loaded at once. Long kernels have no registers for a second.
  static constexpr int ahead = K::info.flops > 16 ? 1 : 2;

  template <int Width>
  struct body {
    using window = register_window<T, read_count<K>, radius, row_radius, Width, ahead>;

    grid_type grid;
    int threads_x, threads_y;
    int64_t tiles_x, tiles_y, march;

    struct source {
      const window& values;
      int lane, step;

      template <int Field, int D0, int D1, int D2>
      RAFTER_INLINE pack<T> at() const {
        return values.at(Field, lane, step, D0, D1, D2);
      }
    };

    /// Clamping every address serves both edge rules: kept edges discard what they compute.
    RAFTER_INLINE void load(typename window::plane& to, int64_t x, int64_t y, int64_t z) const {
      const int64_t stride = Width > 1 ? 1 : grid.stride;
      const int64_t plane = grid.nearest(z, grid.nz) * (grid.nx * grid.ny * stride);
      RAFTER_UNROLL
      for (int r = 0; r < window::rows; ++r) {
        const int64_t row = grid.nearest(y + r - row_radius, grid.ny) * grid.nx;
        RAFTER_UNROLL
        for (int f = 0; f < read_count<K>; ++f) {
          const T* from = grid.fields[f] + plane + (row + x) * stride;
          T* values = to.value[f][r] + radius;
          const auto own = group<T, Width>::load(from);
          RAFTER_UNROLL
          for (int l = -radius; l < Width + radius; ++l) {
            // The arrays' margins make it safe to read past a kept edge.
            const int64_t shift = keeps_edges<K> ? l : grid.nearest(x + l, grid.nx) - x;
            values[l] = l >= 0 && l < Width ? own.lane[l] : from[shift * stride];
          }
        }
      }
    }

    RAFTER_INLINE void compute(const window& values, int step, int64_t x, int64_t y,
                               int64_t z) const {
      group<T, Width> results[field_count<K>];
      RAFTER_UNROLL
      for (int l = 0; l < Width; ++l) {
        const source from{values, l, step};
        const auto point = evaluate<K, Left, pack<T>>(from);
        const bool kept = keeps_edges<K> && !(grid.inner_x(x + l) && grid.inner_row(y, z));
        RAFTER_UNROLL
        for (int f = input_count<K>; f < field_count<K>; ++f) {
          results[f].lane[l] =
              kept ? values.at(kept_source<K>(f), l, step, 0, 0, 0) : point.field[f].lane(0);
        }
      }
      RAFTER_UNROLL
      for (int f = input_count<K>; f < field_count<K>; ++f)
        results[f].store(grid.fields[f] + grid.offset(x, y, z));
    }

    template <class Member>
    RAFTER_INLINE void tile(const Member& team, int64_t t) const {
      const int64_t x = (take_digit(t, tiles_x) * threads_x + team.team_rank() % threads_x) * Width;
      const int64_t y = take_digit(t, tiles_y) * threads_y + team.team_rank() / threads_x;
      if (x >= grid.nx || y >= grid.ny) return;
      const int64_t first = t * march;
      const int64_t end = std::min(first + march, grid.nz);

      window values{};
      RAFTER_UNROLL
      for (int i = 0; i < 2 * radius; ++i) load(values.layer[i], x, y, first + i - radius);
      for (int64_t z = first; z < end; z += ahead) {
        RAFTER_UNROLL
        for (int i = 0; i < ahead; ++i) load(values.layer[2 * radius + i], x, y, z + radius + i);
        RAFTER_UNROLL
        for (int i = 0; i < ahead; ++i) {
          if (i == 0 || z + i < end) compute(values, i, x, y, z + i);
        }
        values.advance();
      }
    }
  };

  static void launch(const Space& space, const operands& args) {
    const grid_type grid(args);
    if (grid.stride == 1 && grid.nx % widest<T> == 0 && fields_allow_wide_access<K>(args)) {
      launch_with<widest<T>>(space, args, grid);
    } else {
      launch_with<1>(space, args, grid);
    }
  }

  template <int Width>
  static void launch_with(const Space& space, const operands& args, const grid_type& grid) {
    // Threads that a short dimension cannot use go to the other.
    const int64_t team = args.task.tuned("team");
    const int64_t rows = std::min({args.task.tuned("block_y", 1), grid.ny, team});
    const int64_t threads_x = std::min(team / rows, grid.nx / Width);
    const int64_t threads_y = std::min(team / threads_x, grid.ny);
    const body<Width> work{grid,
                           static_cast<int>(threads_x),
                           static_cast<int>(threads_y),
                           ceil_div(grid.nx / Width, threads_x),
                           ceil_div(grid.ny, threads_y),
                           args.task.tuned("march")};
    launch_teams<false, max_stencil_team>(
        space, args, work.threads_x * work.threads_y,
        work.tiles_x * work.tiles_y * ceil_div(grid.nz, work.march), work);
  }
};

}  // namespace rafter
