#pragma once

#include "rafter/benchmarks/engine/gpu/teams.hpp"
#include "rafter/benchmarks/engine/grid/plain_grid.hpp"

namespace rafter {

/// A GPU stencil for any storage and edge rule, and for neighbourhoods that no registers would
/// hold. A thread keeps only the values straight behind and ahead of its point. The others come
/// through the first-level cache, where its team mates have put them.
template <class Space, kernel K, class T, bool Left, storage_class S>
struct team_direct {
  using grid_type = plain_grid<K, T, Left, S>;
  static constexpr int radius = grid_type::plane_radius;
  /// Many fields march too briefly to fill a queue.
  static constexpr int queued = radius > 0 && !has_many_fields(K::info) ? input_count<K> : 0;

  grid_type grid;
  team_tiles tiles;
  int prefetch;

  static void launch(const Space& space, const operands& args) {
    const team_direct body{grid_type(args), team_tiles::over(args, args.task.grid()[0]),
                           static_cast<int>(args.task.tuned(keys::prefetch))};
    launch_teams<false, stencil_bounds>(space, args, body.tiles.threads, body.tiles.count, body);
  }

  /// The compiler drops the entries that the kernel never reads, and their loads with them.
  struct column {
    T value[2 * radius + 1][queued + 1];
  };

  struct source {
    const grid_type& grid;
    const column& own;
    const by_edge_rule<K, grid_type::x_radius>& x;
    const by_edge_rule<K, grid_type::row_radius>& y;
    by_edge_rule<K, radius> z;

    template <int Field, int D0, int D1, int D2>
    RAFTER_INLINE pack<T> at() const {
      if constexpr (Field < queued && D0 == 0 && D1 == 0 && D2 != 0) {
        return own.value[radius + D2][Field];
      } else {
        return grid.template at<Field>(x + D0, y + D1, z + D2);
      }
    }
    RAFTER_INLINE known_place place() const { return grid.place_of(x + 0, y + 0, z + 0); }
  };

  RAFTER_INLINE void advance(column& own, int64_t x, int64_t y, int64_t z) const {
    static_for<queued>([&](auto field) {
      constexpr int f = decltype(field)::value;
      RAFTER_UNROLL
      for (int d = 0; d < 2 * radius; ++d) own.value[d][f] = own.value[d + 1][f];
      own.value[2 * radius][f] = grid.template at<f>(x, y, within(edge_of<K>, z, grid.nz));
    });
  }

  template <class Member>
  RAFTER_INLINE void tile(const Member& team, int64_t t) const {
    const auto start = tiles.locate(team.team_rank(), t);
    const int64_t x = start.group;
    const int64_t y = start.y;
    if (x >= grid.nx || y >= grid.ny) return;
    const by_edge_rule<K, grid_type::x_radius> xs(x, grid.nx);
    const by_edge_rule<K, grid_type::row_radius> ys(y, grid.ny);
    const bool inner = grid.inner_x(x) && grid.inner_y(y);
    const int64_t end = std::min(start.z + tiles.march, grid.nz);
    column own{};
    RAFTER_UNROLL
    for (int d = -radius; d < radius; ++d) advance(own, x, y, start.z + d);
    RAFTER_ROLLED
    for (int64_t z = start.z; z < end; ++z) {
      advance(own, x, y, z + radius);
      if (prefetch > 0 && z + prefetch < end) {
        static_for<read_count<K>>([&](auto field) {
          constexpr int f = decltype(field)::value;
          prefetch_to_l2(&grid.template at<f>(
              x, y, grid.nearest(z + prefetch + (f < queued ? radius : 0), grid.nz)));
        });
      }
      if (!keeps_edges<K> || (inner && grid.inner_z(z))) {
        const source from{grid, own, xs, ys, {z, grid.nz}};
        grid.store(evaluate<Left, pack<T>>(grid.object, from).field, x, y, z,
                   std::make_integer_sequence<int, field_count<K> - input_count<K>>());
      } else if constexpr (keeps_edges<K>) {
        grid.copy_inputs(x, y, z, std::make_integer_sequence<int, K::info.outputs>());
      }
    }
  }
};

}  // namespace rafter
