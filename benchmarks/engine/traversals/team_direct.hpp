#pragma once

#include "rafter/benchmarks/engine/traversals/stencil_grid.hpp"
#include "rafter/benchmarks/engine/traversals/teams.hpp"

namespace rafter {

/// How teams cover a grid: each takes a tile of a plane, and marches it through some planes.
struct team_tiles {
  radix threads_x, tiles_x, tiles_y;
  int threads_y, march;
  int64_t count;

  /// `groups` is how many threads a row needs. Threads that a short dimension cannot use go to the
  /// other.
  static team_tiles over(const operands& args, int64_t groups) {
    const auto [nx, ny, nz] = args.task.grid();
    const int64_t team = args.task.tuned("team");
    const int64_t across =
        std::min(team / std::min({args.task.tuned("block_y", 1), ny, team}), groups);
    const int64_t down = std::min(team / across, ny);
    const int64_t march = args.task.tuned("march");
    return {radix(across),
            radix(ceil_div(groups, across)),
            radix(ceil_div(ny, down)),
            static_cast<int>(down),
            static_cast<int>(march),
            ceil_div(groups, across) * ceil_div(ny, down) * ceil_div(nz, march)};
  }

  int threads() const { return static_cast<int>(threads_x.base() * threads_y); }

  struct start {
    int64_t group, y, z;
  };

  RAFTER_INLINE start locate(int64_t rank, int64_t t) const {
    const int64_t group = threads_x.take_digit(rank) + tiles_x.take_digit(t) * threads_x.base();
    const int64_t y = rank + tiles_y.take_digit(t) * threads_y;
    return {group, y, t * march};
  }
};

/// A GPU stencil that loads every neighbour through the caches. It serves any storage and edge
/// rule, and neighbourhoods that no registers would hold.
template <kernel K, class T, bool Left>
struct team_direct {
  stencil_grid<K, T, Left> grid;
  team_tiles tiles;
  int prefetch;

  template <class Space>
  static void launch(const Space& space, const operands& args) {
    const team_direct body{stencil_grid<K, T, Left>(args),
                           team_tiles::over(args, args.task.grid()[0]),
                           static_cast<int>(args.task.tuned("prefetch"))};
    launch_teams<false, stencil_bounds>(space, args, body.tiles.threads(), body.tiles.count, body);
  }

  template <class Member>
  RAFTER_INLINE void tile(const Member& team, int64_t t) const {
    const auto [x, y, first] = tiles.locate(team.team_rank(), t);
    if (x >= grid.nx || y >= grid.ny) return;
    RAFTER_ROLLED
    for (int64_t z = first; z < first + tiles.march && z < grid.nz; ++z) {
      const int64_t ahead = z + grid.plane_radius + prefetch;
      if (prefetch > 0 && ahead < grid.nz) {
        RAFTER_UNROLL
        for (int f = 0; f < read_count<K>; ++f) prefetch_to_l2(&grid.element(f, x, y, ahead));
      }
      grid.any_point(x, y, z);
    }
  }
};

}  // namespace rafter
