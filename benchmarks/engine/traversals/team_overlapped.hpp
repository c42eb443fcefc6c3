#pragma once

#include "rafter/engine/traversals/overlapped_grid.hpp"
#include "rafter/engine/traversals/team_points.hpp"

namespace rafter {

/// Overlapping blocks on a GPU. Each lane is one thread, so halos and pads misalign its accesses as
/// they do a stencil's. A thread serves its lane in a few consecutive blocks, to keep loads in
/// flight.
template <class Space, kernel K, class T>
struct team_overlapped {
  static constexpr traversal_kind kind = traversal_kind::overlapped;
  static constexpr int blocks_per_tile = groups_per_thread<K, T, 1>;

  field_pointers<K, T> fields;
  overlapped_grid grid;
  int64_t pieces;  ///< Teams that share the lanes of a block.
  int64_t across;  ///< Tiles along a row.

  static void launch(const Space& space, const operands& args) {
    const overlapped_grid g(args.task);
    const int team = static_cast<int>(args.task.tuned("team"));
    const team_overlapped body{field_pointers<K, T>(args), g, ceil_div(g.x.block * g.y.block, team),
                               ceil_div(g.blocks_x, blocks_per_tile)};
    launch_teams<has_sum<K>, max_pointwise_team>(
        space, args, team, body.pieces * body.across * g.blocks_y * g.layers, body);
  }

  template <class Member>
  RAFTER_INLINE T tile(const Member& team, int64_t t) const {
    int64_t lane = take_digit(t, pieces) * team.team_size() + team.team_rank();
    const int64_t gx = take_digit(t, across) * blocks_per_tile;
    const int64_t gy = take_digit(t, grid.blocks_y);
    const int64_t x = grid.x.first(gx) + take_digit(lane, grid.x.block);
    const int64_t y = grid.y.first(gy) + lane;
    const bool in_rows = lane < grid.y.block && y >= 0 && y < grid.ny;
    const int64_t row = (t * grid.ny + y) * grid.nx;
    return apply_to_groups<K, 1>(fields, [&](int g) {
      const int64_t column = x + g * grid.x.stride();
      const bool inside = in_rows && gx + g < grid.blocks_x && column >= 0 && column < grid.nx;
      return group_place{row + column, inside ? row + column : -1};
    });
  }
};

}  // namespace rafter
