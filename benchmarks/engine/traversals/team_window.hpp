#pragma once

#include "rafter/engine/kernel.hpp"

namespace rafter {

/// The neighbourhood of `Width` by `Ahead` points that a marching GPU thread keeps in registers.
/// The compiler drops the entries that the kernel never reads, and their loads with them.
template <class T, int Fields, int Radius, int RowRadius, int Width, int Ahead>
struct register_window {
  static constexpr int planes = 2 * Radius + Ahead;
  static constexpr int rows = 2 * RowRadius + 1;
  static constexpr int columns = 2 * Radius + Width;

  struct plane {
    T value[Fields][rows][columns];
  };
  plane layer[planes];

  RAFTER_INLINE void advance() {
    RAFTER_UNROLL
    for (int z = 0; z + Ahead < planes; ++z) layer[z] = layer[z + Ahead];
  }

  /// A neighbour of the point in plane `step` and column `lane`.
  RAFTER_INLINE T at(int field, int lane, int step, int d0, int d1, int d2) const {
    return layer[Radius + step + d2].value[field][RowRadius + d1][Radius + lane + d0];
  }
};

}  // namespace rafter
