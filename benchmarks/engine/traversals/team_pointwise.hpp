#pragma once

#include "rafter/benchmarks/engine/traversals/team_points.hpp"

namespace rafter {

/// The tuned pointwise traversal for GPUs. Neighbouring threads take neighbouring groups of points,
/// of 16 bytes where the storage allows it.
template <class Space, kernel K, class T>
struct team_pointwise {
  static constexpr traversal_kind kind = traversal_kind::streamed;

  template <int Width>
  struct body {
    field_pointers<K, T> fields;
    radix run;
    int64_t stride, points;
    int64_t tiles;  ///< In one sweep.

    RAFTER_INLINE int64_t stored(int64_t p) const {
      if (run.base() == points) return p;
      const int64_t within = run.take_digit(p);
      return p * stride + within;
    }

    template <class Member>
    RAFTER_INLINE T tile(const Member& team, int64_t t) const {
      if (t >= tiles) t %= tiles;
      const int64_t step = int64_t{team.team_size()} * Width;
      const int64_t first = t * step * groups_per_thread<K, T, Width> + team.team_rank() * Width;
      T sum = apply_to_groups<K, Width>(fields, [&](int g) {
        const int64_t p = first + g * step;
        return group_place{stored(p), p, p + Width <= points};
      });
      if (Width > 1 && first == 0) {
        for (int64_t p = points - points % Width; p < points; ++p) {
          sum += apply_to_groups<K, 1>(fields,
                                       [&](int g) { return group_place{stored(p), p, g == 0}; });
        }
      }
      return sum;
    }
  };

  static void launch(const Space& space, const operands& args) {
    const bool whole_groups = args.task.contiguous() || args.map.run % widest<T> == 0;
    if (whole_groups && fields_allow_wide_access<K>(args)) {
      launch_with<widest<T>>(space, args);
    } else {
      launch_with<1>(space, args);
    }
  }

  template <int Width>
  static void launch_with(const Space& space, const operands& args) {
    const int team = static_cast<int>(args.task.tuned("team"));
    const int64_t tiles =
        ceil_div(args.points, int64_t{team} * Width * groups_per_thread<K, T, Width>);
    const radix run(args.task.contiguous() ? args.points : args.map.run);
    // A sum's large teams gain more from being two to a multiprocessor than from registers.
    using bounds =
        std::conditional_t<has_sum<K>, Kokkos::LaunchBounds<max_pointwise_team>, pointwise_bounds>;
    launch_teams<has_sum<K>, bounds>(
        space, args, team, tiles * args.task.tuned("sweeps", 1),
        body<Width>{field_pointers<K, T>(args), run, args.map.stride, args.points, tiles});
  }
};

}  // namespace rafter
