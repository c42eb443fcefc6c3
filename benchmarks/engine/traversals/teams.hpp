#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "rafter/engine/operands.hpp"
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
      args.field.begin(), args.field.begin() + field_count<K>,
      [](const void* field) { return reinterpret_cast<std::uintptr_t>(field) % 16 == 0; });
}

/// Returns `index % base`, and leaves the quotient in `index`.
RAFTER_INLINE int64_t take_digit(int64_t& index, int64_t base) {
  if (base == 1) return 0;
  // A GPU divides 32-bit numbers several times faster.
  const int64_t quotient = (index | base) >> 32 == 0 ? static_cast<std::uint32_t>(index) /
                                                           static_cast<std::uint32_t>(base)
                                                     : index / base;
  const int64_t digit = index - quotient * base;
  index = quotient;
  return digit;
}

/// Runs `body.tile(team, t)` for each t below `tiles`, and sums what it returns if `Sum`.
template <class Body, bool Sum>
struct over_tiles {
  Body body;
  int64_t tiles;

  template <class Member>
  RAFTER_INLINE void operator()(const Member& team) const {
    for (int64_t t = team.league_rank(); t < tiles; t += team.league_size()) body.tile(team, t);
  }

  template <class Member>
  RAFTER_INLINE void operator()(const Member& team, double& sum) const {
    double mine = 0;
    for (int64_t t = team.league_rank(); t < tiles; t += team.league_size())
      mine += body.tile(team, t);
    sum += mine;
  }
};

/// Launches teams of `team` threads over `tiles`. A sum takes only enough teams to fill the device,
/// since each team's part costs a reduction.
template <bool Sum, int MaxTeam, class Space, class Body>
void launch_teams(const Space& space, const operands& args, int team, int64_t tiles,
                  const Body& body, size_t scratch_bytes = 0) {
  // HIP counts a launch's threads in 32 bits.
  int64_t league = std::min<int64_t>(tiles, std::numeric_limits<int>::max() / team);
  if (Sum) league = std::min(league, args.task.tuned("teams_per_unit") * args.device.units);
  Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<MaxTeam>> policy(space, static_cast<int>(league),
                                                                  team);
  if (scratch_bytes > 0) policy.set_scratch_size(0, Kokkos::PerTeam(scratch_bytes));
  launch_on<Sum>(args, policy, over_tiles<Body, Sum>{body, tiles});
}

}  // namespace rafter
