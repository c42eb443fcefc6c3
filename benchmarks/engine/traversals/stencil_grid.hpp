#pragma once

#include <algorithm>

#include "rafter/benchmarks/engine/operands.hpp"

namespace rafter {

/// A stencil's fields and grid, in memory order.
template <kernel K, class T, bool Left>
struct stencil_grid {
  static constexpr int radius = radius_of<K>;
  /// A grid of rank 2 has one row to a plane, and no neighbours across rows.
  static constexpr int row_radius = K::info.rank == 3 ? radius : 0;

  field_pointers<K, T> fields;
  int64_t nx, ny, nz;
  int64_t stride;

  explicit stencil_grid(const operands& args)
      : fields(args),
        nx(args.task.grid()[0]),
        ny(args.task.grid()[1]),
        nz(args.task.grid()[2]),
        stride(args.point_stride()) {}

  RAFTER_INLINE static int64_t nearest(int64_t c, int64_t extent) {
    return c < 0 ? 0 : c < extent ? c : extent - 1;
  }
  RAFTER_INLINE int64_t offset(int64_t x, int64_t y, int64_t z) const {
    return ((z * ny + y) * nx + x) * stride;
  }
  RAFTER_INLINE bool inner_x(int64_t x) const { return x >= radius && x < nx - radius; }
  RAFTER_INLINE bool inner_y(int64_t y) const { return y >= row_radius && y < ny - row_radius; }
  RAFTER_INLINE bool inner_row(int64_t y, int64_t z) const {
    return inner_y(y) && z >= radius && z < nz - radius;
  }

  struct clamped_source {
    const stencil_grid& grid;
    int64_t x, y, z;

    template <int Field, int D0, int D1, int D2>
    RAFTER_INLINE pack<T> at() const {
      return grid.fields[Field][grid.offset(nearest(x + D0, grid.nx), nearest(y + D1, grid.ny),
                                            nearest(z + D2, grid.nz))];
    }
  };

  /// Computes one point wherever it lies. Slow, and so for the edges.
  RAFTER_INLINE void any_point(int64_t x, int64_t y, int64_t z) const {
    const int64_t here = offset(x, y, z);
    if (keeps_edges<K> && !(inner_x(x) && inner_row(y, z))) {
      RAFTER_UNROLL
      for (int f = read_count<K>; f < field_count<K>; ++f)
        fields[f][here] = fields[kept_source<K>(f)][here];
      return;
    }
    const clamped_source source{*this, x, y, z};
    const auto point = evaluate<K, Left, pack<T>>(source);
    RAFTER_UNROLL
    for (int f = input_count<K>; f < field_count<K>; ++f) fields[f][here] = point.field[f].lane(0);
  }
};

}  // namespace rafter
