#pragma once

#include "rafter/benchmarks/engine/kernel/audit.hpp"

namespace rafter::detail {

// A kernel's members may point into a GPU's memory, so `launch` asks that GPU what the kernel does.
// A whole `audit` would not fit one of its threads.

struct device_findings {
  std::uint64_t written = 0;
  int low[2] = {}, high[2] = {};  ///< The horizontal offsets that a column kernel reads.
  bool leaves_column = false;
};

/// Serves as a point, and as a column's source and place. The arithmetic is dead code.
template <kernel K>
struct watched_point {
  using kernel_type = K;
  using value = pack<float>;
  device_findings* seen;
  int levels = 1;
  value sum = 0;

  template <int Field, int DX, int DY, int DZ>
  RAFTER_INLINE value read() const {
    return 1;
  }
  template <int Field>
  RAFTER_INLINE void write(const value& /*v*/) const {
    if constexpr (Field < field_count<K>) seen->written |= std::uint64_t{1} << Field;
  }
  template <int D>
  RAFTER_INLINE value position() const {
    return 1;
  }

  template <int Field, int DX, int DY>
  RAFTER_INLINE value load(int /*level*/) const {
    seen->low[0] = std::min(seen->low[0], DX);
    seen->low[1] = std::min(seen->low[1], DY);
    seen->high[0] = std::max(seen->high[0], DX);
    seen->high[1] = std::max(seen->high[1], DY);
    return 1;
  }
  template <int Field>
  RAFTER_INLINE void store(int /*level*/, const value& v) const {
    write<Field>(v);
  }
  RAFTER_INLINE void enter(int level) const { seen->leaves_column |= level < 0 || level >= levels; }
  RAFTER_INLINE known_place place() const { return {}; }
};

template <kernel K>
struct watch_kernel {
  K object;
  int levels;
  device_findings* result;

  KOKKOS_FUNCTION void operator()(int /*only*/) const {
    device_findings seen;
    watched_point<K> point{&seen, levels};
    if constexpr (K::info.column) {
      sweep<pack<float>>(object, point, levels);
    } else {
      object.apply(point);
    }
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
  seen.note_read(0, found->low[0], found->low[1], 0);
  seen.note_read(0, found->high[0], found->high[1], 0);
  seen.leaves_column = found->leaves_column;
  return seen;
}

}  // namespace rafter::detail
