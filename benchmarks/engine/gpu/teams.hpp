#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>

#include "rafter/benchmarks/engine/grid/operands.hpp"
#include "rafter/benchmarks/engine/runtime/spaces.hpp"
#include "rafter/model/tuning.hpp"

// What the GPU traversals share. They are plain Kokkos team code, so they also run on a host.
namespace rafter {

/// N elements that a GPU thread moves in one instruction.
template <class T, int N>
struct alignas(N * sizeof(T)) group {
  T lane[N];

  RAFTER_INLINE static group load(const T* from) { return *reinterpret_cast<const group*>(from); }
  RAFTER_INLINE void store(T* to) const { *reinterpret_cast<group*>(to) = *this; }
};

/// Elements in the widest access.
template <class T>
inline constexpr int widest = 16 / sizeof(T);

template <kernel K>
bool fields_allow_wide_access(const operands& args) {
  return std::all_of(
      args.field.begin(), args.field.begin() + field_count<K>, [&](const field_descriptor& field) {
        const int64_t gap_bytes = field.joined(args.points).gap() * field.element_bytes;
        return (reinterpret_cast<std::uintptr_t>(field.data) | gap_bytes) % 16 == 0;
      });
}

/// Splits an index into digits. A GPU has no integer division, so below 2^31 this multiplies by a
/// reciprocal with 31 more bits than the base, which is exact there.
class radix {
 public:
  explicit radix(int64_t base)
      : base_(base),
        shift_(31 + std::bit_width(static_cast<std::uint64_t>(base - 1))),
        reciprocal_(base >> 31 == 0 ? (std::uint64_t{1} << shift_) / base + 1 : 0) {}

  RAFTER_INLINE int64_t base() const { return base_; }

  /// Returns `index % base`, and leaves the quotient in `index`.
  RAFTER_INLINE int64_t take_digit(int64_t& index) const {
    const int64_t quotient =
        (index | base_) >> 31 == 0
            ? static_cast<int64_t>(std::uint64_t{static_cast<std::uint32_t>(index)} * reciprocal_ >>
                                   shift_)
            : index / base_;
    const int64_t digit = index - quotient * base_;
    index = quotient;
    return digit;
  }

 private:
  int64_t base_;
  int shift_;
  std::uint32_t reciprocal_;
};

/// Starts a line on its way to the second-level cache, at no cost in registers. Only CUDA can.
RAFTER_INLINE void prefetch_to_l2([[maybe_unused]] const void* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

/// Runs `body.tile(team, t)` for each t below `tiles`, and in a reduction sums what it returns.
template <class Body, class Member>
struct over_tiles {
  Body body;
  int64_t tiles;

  RAFTER_INLINE void operator()(const Member& team) const {
    for (int64_t t = team.league_rank(); t < tiles; t += team.league_size()) body.tile(team, t);
  }

  RAFTER_INLINE void operator()(const Member& team, double& sum) const {
    double mine = 0;
    for (int64_t t = team.league_rank(); t < tiles; t += team.league_size())
      mine += body.tile(team, t);
    sum += mine;
  }
};

/// Told that one resident team is enough, a compiler spills no registers to fit more.
using stencil_bounds = Kokkos::LaunchBounds<max_stencil_team, 1>;
using pointwise_bounds = Kokkos::LaunchBounds<max_pointwise_team, 1>;

/// The threads of a team. Kokkos's reductions on a GPU want a power of two, and under SYCL they
/// silently take fewer threads than any other number.
template <class Space, kernel K>
int team_threads(const operands& args) {
  const auto team = static_cast<unsigned>(args.task.tuned(keys::team));
  return static_cast<int>(has_sum<K> && is_device<Space> ? std::max(2U, std::bit_floor(team))
                                                         : team);
}

/// Launches teams of `team` threads over `tiles`. A sum takes only enough teams to fill the device,
/// since each team's part costs a reduction.
template <bool Sum, class Bounds, class Space, class Body>
void launch_teams(const Space& space, const operands& args, int team, int64_t tiles,
                  const Body& body, size_t scratch_bytes = 0) {
  // HIP counts a launch's threads in 32 bits. A host takes teams in turn, so a few do.
  int64_t league =
      std::min<int64_t>(tiles, is_device<Space> ? std::numeric_limits<int>::max() / team : 3);
  if (Sum) league = std::min(league, args.task.tuned(keys::teams_per_unit) * args.device.units);

  Kokkos::TeamPolicy<Space, Bounds> policy(space, static_cast<int>(league), team);
  if (scratch_bytes > 0) policy.set_scratch_size(0, Kokkos::PerTeam(scratch_bytes));
  launch_on<Sum>(args, policy,
                 over_tiles<Body, typename decltype(policy)::member_type>{body, tiles});
}

/// How teams cover a grid: each takes a tile of a plane, and marches it through some planes. A tile
/// of one row runs on into the next, so that no thread is idle whatever the rows' length.
struct team_tiles {
  radix threads_x, tiles_x, tiles_y;
  int threads, rows, march;  ///< `rows` is 0 if the tiles run on.
  int64_t count;

  /// `groups` is how many threads a row needs. Threads that a short dimension cannot use go to the
  /// other.
  static team_tiles over(const operands& args, int64_t groups) {
    const auto [nx, ny, nz] = args.task.grid();
    const int64_t team = args.task.tuned(keys::team);
    const auto march = static_cast<int>(args.task.tuned(keys::march));
    const int64_t wanted = std::min({args.task.tuned(keys::block_y), ny, team});
    if (wanted == 1) {
      const int64_t threads = std::min(team, groups * ny);
      const int64_t tiles = ceil_div(groups * ny, threads);
      return {radix(groups),
              radix(tiles),
              radix(1),
              static_cast<int>(threads),
              0,
              march,
              tiles * ceil_div(nz, march)};
    }
    const int64_t across = std::min(team / wanted, groups);
    const int64_t down = std::min(team / across, ny);
    return {radix(across),
            radix(ceil_div(groups, across)),
            radix(ceil_div(ny, down)),
            static_cast<int>(across * down),
            static_cast<int>(down),
            march,
            ceil_div(groups, across) * ceil_div(ny, down) * ceil_div(nz, march)};
  }

  struct start {
    int64_t group, y, z;
  };

  RAFTER_INLINE start locate(int64_t rank, int64_t t) const {
    const int64_t tile_x = tiles_x.take_digit(t);
    if (rows == 0) rank += tile_x * threads;
    const int64_t group = threads_x.take_digit(rank) + (rows == 0 ? 0 : tile_x * threads_x.base());
    const int64_t y = rank + tiles_y.take_digit(t) * rows;
    return {group, y, t * march};
  }
};

}  // namespace rafter
