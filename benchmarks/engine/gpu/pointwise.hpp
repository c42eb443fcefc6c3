#pragma once

#include "rafter/benchmarks/engine/gpu/points.hpp"

namespace rafter {

/// The tuned pointwise traversal for GPUs. Neighbouring threads take neighbouring groups of points,
/// of 16 bytes where the storage allows it.
template <class Space, kernel K, class T>
struct team_pointwise {
  static constexpr const traversal* kind = &traversals::streamed;

  template <int Width>
  struct body {
    pointwise_data<K, T> data;
    radix run;
    int64_t gap, out_gap;  ///< Elements of other fields between two runs.
    int64_t points;
    int64_t tiles;  ///< In one sweep.

    RAFTER_INLINE group_place locate(int64_t p, bool exists) const {
      if (run.base() == points) return {p, p, p, exists};
      int64_t runs = p;
      run.take_digit(runs);
      return {p, p + runs * gap, p + runs * out_gap, exists};
    }

    template <class Member>
    RAFTER_INLINE T tile(const Member& team, int64_t t) const {
      if (t >= tiles) t %= tiles;
      const int64_t step = int64_t{team.team_size()} * Width;
      const int64_t first = t * step * groups_per_thread<K, T, Width> + team.team_rank() * Width;
      T sum = apply_to_groups<K, Width>(data, [&](int g) {
        const int64_t p = first + g * step;
        return locate(p, p + Width <= points);
      });
      if (Width > 1 && first == 0) {
        for (int64_t p = points - points % Width; p < points; ++p) {
          sum += apply_to_groups<K, 1>(data, [&](int g) { return locate(p, g == 0); });
        }
      }
      return sum;
    }
  };

  static void launch(const Space& space, const operands& args) {
    // Many fields fill the registers, and keep enough loads in flight.
    constexpr int width = read_count<K> <= 8 ? widest<T> : 1;
    if ((args.task.contiguous() || args.task.run % widest<T> == 0) &&
        fields_allow_wide_access<K>(args)) {
      launch_with<width>(space, args);
    } else {
      launch_with<1>(space, args);
    }
  }

  template <int Width>
  static void launch_with(const Space& space, const operands& args) {
    const int team = team_threads<Space, K>(args);
    const int64_t tiles =
        ceil_div(args.points, int64_t{team} * Width * groups_per_thread<K, T, Width>);
    const radix run(args.task.run);
    // A sum's large teams gain more from being two to a multiprocessor than from registers.
    constexpr int most = pointwise_team_limit(K::info);
    using bounds = Kokkos::LaunchBounds<most, has_sum<K> ? 0 : 1>;
    launch_teams<has_sum<K>, bounds>(
        space, args, team, tiles * args.task.tuned(keys::sweeps),
        body<Width>{pointwise_data<K, T>(args), run, args.of(fixed_fields).gap(),
                    args.of(output_fields).gap(), args.points, tiles});
  }
};

}  // namespace rafter
