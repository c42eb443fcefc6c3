#pragma once

#include "rafter/benchmarks/engine/kernel/audit.hpp"

namespace rafter::detail {

// A kernel's members may point into a GPU's memory, so `launch` asks that GPU what the kernel does.
// A whole `audit` would not fit one of its threads.

struct device_findings {
  std::uint64_t written = 0;
  int low[3] = {}, high[3] = {};  ///< The offsets at which any field is read.
  bool leaves_column = false, rereads_outputs = false;

  RAFTER_INLINE void note_read(int /*field*/, int dx, int dy, int dz) {
    const int offset[3] = {dx, dy, dz};
    for (int d = 0; d < 3; ++d) {
      low[d] = std::min(low[d], offset[d]);
      high[d] = std::max(high[d], offset[d]);
    }
  }
  RAFTER_INLINE void note_write(int field) { written |= std::uint64_t{1} << field; }
  /// The arithmetic on it is dead code.
  RAFTER_INLINE static pack<float> variable() { return 1; }
};

template <kernel K>
struct watch_kernel {
  K object;
  int levels;
  device_findings* result;

  KOKKOS_FUNCTION void operator()(int /*only*/) const {
    device_findings seen;
    audited_point<K, device_findings>{&seen, levels}.visit(object);
    *result = seen;
  }
};

/// Waits for `space`. It has no flops, and gives the offsets of all fields to the first.
/// `shared` has room for a device_findings, where both the host and the device can write.
template <class Space, kernel K>
audit audit_on_device(const Space& space, const K& object, int levels, void* shared) {
  auto* found = static_cast<device_findings*>(shared);
  Kokkos::parallel_for("rafter::audit", Kokkos::RangePolicy<Space>(space, 0, 1),
                       watch_kernel<K>{object, levels, found});
  space.fence("rafter::audit");
  audit seen;
  for (int f = 0; f < field_count<K>; ++f) seen.written[f] = (found->written >> f & 1) != 0;
  seen.note_read(0, found->low[0], found->low[1], found->low[2]);
  seen.note_read(0, found->high[0], found->high[1], found->high[2]);
  seen.leaves_column = found->leaves_column;
  return seen;
}

}  // namespace rafter::detail
