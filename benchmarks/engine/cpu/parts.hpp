#pragma once

#include "rafter/benchmarks/engine/grid/operands.hpp"

namespace rafter {

/// Calls `work(part, parts)` once on each CPU thread, and sums what it returns if `Sum`.
/// One item a thread gives the same partition under every compiler, which first touch relies on.
template <bool Sum, class Space, class Work>
void on_each_part(const Space& space, const operands& args, const Work& work) {
  const int parts = space.concurrency();
  const Kokkos::RangePolicy<Space, Kokkos::IndexType<int>> policy(space, 0, parts,
                                                                  Kokkos::ChunkSize(1));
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

}  // namespace rafter
