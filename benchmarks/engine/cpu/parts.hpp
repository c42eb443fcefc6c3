#pragma once

#include <algorithm>
#include "rafter/benchmarks/engine/grid/operands.hpp"
#include "rafter/model/tuning.hpp"

namespace rafter {

/// One item a thread gives the same partition under every compiler, which first touch relies on.
template <class Space>
auto one_for_each_thread(const Space& space) {
  return Kokkos::RangePolicy<Space, Kokkos::IndexType<int>>(space, 0, space.concurrency(),
                                                            Kokkos::ChunkSize(1));
}

/// Calls `work(part, parts)` once on each CPU thread, and sums what it returns if `Sum`.
template <bool Sum, class Space, class Work>
void on_each_part(const Space& space, const operands& args, const Work& work) {
  const int parts = space.concurrency();
  const auto policy = one_for_each_thread(space);
  if constexpr (Sum) {
    launch_on<true>(args, policy, [&](int part, double& sum) { sum += work(part, parts); });
  } else {
    launch_on<false>(args, policy, [&](int part) { work(part, parts); });
  }
}

/// Calls `point(i)` for each i in [begin, end), in a loop that the compiler may vectorise.
template <kernel K, class Point>
RAFTER_HOST_INLINE void for_each_point(int64_t begin, int64_t end, const Point& point) {
#if defined(__clang__) && !defined(RAFTER_DEVICE_PASS)
  // Promised independence, Clang lets the lanes share a local array that a member indexes, and
  // gives wrong values. So here it checks the fields for overlap instead.
  if constexpr (!std::is_empty_v<K>) {
#pragma clang loop vectorize(enable)
    for (int64_t i = begin; i < end; ++i) point(i);
    return;
  }
#endif
  RAFTER_INDEPENDENT
  for (int64_t i = begin; i < end; ++i) point(i);
}

/// Calls `march(tile, first_plane, end_plane)` for one thread's share of a stencil. The threads of
/// a slab are neighbours, as they were when they first touched it.
template <class March>
void for_each_march(int64_t tiles, int64_t planes, int64_t halo, int part, int parts,
                    const March& march) {
  const int64_t slabs = stencil_slabs(planes, halo, parts);
  const int64_t sharers = parts / slabs;
  const int64_t bottom = share_begin(planes, part / sharers, slabs);
  const int64_t height = share_begin(planes, part / sharers + 1, slabs) - bottom;

  const int64_t end = share_begin(tiles * height, part % sharers + 1, sharers);
  for (int64_t i = share_begin(tiles * height, part % sharers, sharers); i < end;) {
    const int64_t z = i % height;
    const int64_t count = std::min(height - z, end - i);
    march(i / height, bottom + z, bottom + z + count);
    i += count;
  }
}

}  // namespace rafter
