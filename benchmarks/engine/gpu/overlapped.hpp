#pragma once

#include "rafter/benchmarks/engine/gpu/points.hpp"
#include "rafter/benchmarks/engine/grid/overlapped_grid.hpp"

namespace rafter {

/// Overlapping blocks on a GPU. Each lane is one thread, so halos and pads misalign its accesses as
/// they do a stencil's. A thread serves its lane in a few consecutive blocks, to keep loads in
/// flight.
template <class Space, kernel K, class T>
struct team_overlapped {
  static constexpr const traversal* kind = &traversals::overlapped;
  static constexpr int blocks_per_thread = groups_per_thread<K, T, 1>;

  pointwise_data<K, T> data;
  overlapped_grid grid;
  radix lanes_x, lanes_y;
  radix across;  ///< Groups of blocks along a row.
  radix down;

  static void launch(const Space& space, const operands& args) {
    const overlapped_grid g(args.task);
    const int team = team_threads<Space, K>(args);
    const team_overlapped body{pointwise_data<K, T>(args),
                               g,
                               radix(g.x.block),
                               radix(g.y.block),
                               radix(ceil_div(g.blocks_x, blocks_per_thread)),
                               radix(g.blocks_y)};
    const int64_t threads =
        checked_product({g.x.block, g.y.block, body.across.base(), g.blocks_y, g.layers});
    launch_teams<has_sum<K>, pointwise_bounds>(space, args, team, ceil_div(threads, team), body);
  }

  template <class Member>
  RAFTER_INLINE T tile(const Member& team, int64_t t) const {
    int64_t rest = t * team.team_size() + team.team_rank();
    int64_t x = lanes_x.take_digit(rest);
    int64_t y = lanes_y.take_digit(rest);
    const int64_t gx = across.take_digit(rest) * blocks_per_thread;
    x += grid.x.first(gx);
    y += grid.y.first(down.take_digit(rest));
    if (y < 0 || y >= grid.ny || rest >= grid.layers) return 0;

    // The distances from x at which the lane is in the grid, and in a block that exists.
    const int stride = static_cast<int>(grid.x.stride());
    const int nearest = static_cast<int>(std::max<int64_t>(0, -x));
    const int64_t blocks = std::min(grid.blocks_x - gx, int64_t{blocks_per_thread});
    const int beyond = static_cast<int>(std::min(grid.nx - x, blocks * stride));
    const int64_t start = (rest * grid.ny + y) * grid.nx + x;
    const auto place = [&](int g, bool exists) {
      const int64_t at = start + g * stride;
      return group_place{at, at, at, exists};
    };
    // Checking each block would take a GPU about as long as loading it.
    if (nearest == 0 && beyond == blocks_per_thread * stride)
      return apply_to_groups<K, 1>(data, [&](int g) { return place(g, true); });
    return apply_to_groups<K, 1>(
        data, [&](int g) { return place(g, g * stride >= nearest && g * stride < beyond); });
  }
};

}  // namespace rafter
