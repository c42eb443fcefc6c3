#pragma once

#include "rafter/benchmarks/engine/kernel/kernel.hpp"

namespace rafter {

/// The neighbourhood of `Width` points that a marching GPU thread keeps in registers.
/// The compiler drops the entries that the kernel never reads, and their loads with them.
template <class T, int Fields, int Radius, int RowRadius, int Width>
struct register_window {
  static constexpr int rows = 2 * RowRadius + 1;
  static constexpr int columns = 2 * Radius + Width;

  struct plane {
    T value[Fields][rows][columns];
  };
  plane layer[2 * Radius + 1];

  /// Moves on by one plane, and returns the leading one to be filled.
  RAFTER_INLINE plane& advance() {
    RAFTER_UNROLL
    for (int z = 0; z < 2 * Radius; ++z) layer[z] = layer[z + 1];
    return layer[2 * Radius];
  }

  /// A neighbour of the point in column `lane`.
  RAFTER_INLINE T at(int field, int lane, int d0, int d1, int d2) const {
    return layer[Radius + d2].value[field][RowRadius + d1][Radius + lane + d0];
  }
};

}  // namespace rafter
