#pragma once

#include "rafter/benchmarks/engine/operands.hpp"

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

}  // namespace rafter
