#pragma once

#include <bit>

#include "rafter/benchmarks/engine/grid/operands.hpp"

namespace rafter {

/// Where a layout keeps the points of a grid, in any class of storage.
struct addressing {
  int64_t row, plane;  ///< What the next row and plane add to a point's index.
  int64_t stride = 1;
  int shift = 0;

  addressing(const operands& args, field_group group)
      : row(args.task.grid()[0]), plane(row * args.task.grid()[1]) {
    const field_descriptor& field = args.of(group);
    if (args.storage != storage_class::rows) {
      stride = field.stride;
      shift = std::countr_zero(static_cast<std::uint64_t>(field.run));
    } else if (field.run < args.points && field.gap() != 0) {
      // Other fields lie between its rows or between its planes.
      if (field.run == row) row = field.stride;
      plane = plane / field.run * field.stride;
    }
  }

  RAFTER_INLINE int64_t index(int64_t x, int64_t y, int64_t z) const {
    return x + y * row + z * plane;
  }
  RAFTER_INLINE int64_t offset(int64_t i) const {
    return (i >> shift) * stride + (i & ((int64_t{1} << shift) - 1));
  }
};

/// A stencil with its fields and grid, in memory order.
template <kernel K, class T, bool Left>
struct stencil_grid {
  static constexpr int x_radius = radii_of(K::info, Left)[0];
  static constexpr int row_radius = radii_of(K::info, Left)[1];
  static constexpr int plane_radius = radii_of(K::info, Left)[2];

  K object;
  field_pointers<K, T> fields;
  int64_t nx, ny, nz;
  addressing group[3];
  grid_axes axes;

  explicit stencil_grid(const operands& args)
      : object(args.kernel_object<K>()),
        fields(args),
        nx(args.task.grid()[0]),
        ny(args.task.grid()[1]),
        nz(args.task.grid()[2]),
        group{{args, fixed_fields}, {args, evolving_fields}, {args, output_fields}},
        axes(args.axes()) {}

  RAFTER_INLINE static int64_t nearest(int64_t c, int64_t extent) {
    return c < 0 ? 0 : c < extent ? c : extent - 1;
  }
  /// Coordinate `c + D`, by the edge rule.
  template <int D>
  RAFTER_INLINE static int64_t beside(int64_t c, int64_t extent) {
    return D == 0 ? c : within(edge_of<K>, c + D, extent);
  }

  RAFTER_INLINE const addressing& of(int f) const { return group[group_of<K>(f)]; }
  RAFTER_INLINE int64_t point(int64_t x, int64_t y, int64_t z) const {
    return (z * ny + y) * nx + x;
  }
  RAFTER_INLINE T& element(int f, int64_t x, int64_t y, int64_t z) const {
    return fields[f][of(f).offset(of(f).index(x, y, z))];
  }

  /// Whether every field's points follow each other at a distance of its own.
  bool is_linear() const {
    return std::all_of(group, group + 3, [&](const addressing& a) {
      return a.shift == 0 && a.row == nx && a.plane == nx * ny;
    });
  }

  /// Whether they do so within each plane.
  bool has_whole_planes() const {
    return std::all_of(group, group + 3,
                       [&](const addressing& a) { return a.shift == 0 && a.row == nx; });
  }

  RAFTER_INLINE bool inner_x(int64_t x) const { return x >= x_radius && x < nx - x_radius; }
  RAFTER_INLINE bool inner_y(int64_t y) const { return y >= row_radius && y < ny - row_radius; }
  RAFTER_INLINE bool inner_z(int64_t z) const { return z >= plane_radius && z < nz - plane_radius; }
  RAFTER_INLINE bool inner_row(int64_t y, int64_t z) const { return inner_y(y) && inner_z(z); }

  RAFTER_INLINE static known_place place_of(int64_t x, int64_t y, int64_t z) {
    const int64_t first = Left ? x : z;
    const int64_t last = Left ? z : x;
    return K::info.rank == 3 ? known_place{{first, y, last, 0}} : known_place{{first, last, 0, 0}};
  }

  struct point_source {
    const stencil_grid& grid;
    int64_t x, y, z;

    template <int Field, int D0, int D1, int D2>
    RAFTER_INLINE pack<T> at() const {
      return grid.element(Field, beside<D0>(x, grid.nx), beside<D1>(y, grid.ny),
                          beside<D2>(z, grid.nz));
    }
    RAFTER_INLINE known_place place() const { return place_of(x, y, z); }
  };

  RAFTER_INLINE void keep(int64_t x, int64_t y, int64_t z) const {
    RAFTER_UNROLL
    for (int f = read_count<K>; f < field_count<K>; ++f)
      element(f, x, y, z) = element(kept_source<K>(f), x, y, z);
  }

  /// Computes one point wherever it lies.
  RAFTER_INLINE void any_point(int64_t x, int64_t y, int64_t z) const {
    if (keeps_edges<K> && !(inner_x(x) && inner_row(y, z))) return keep(x, y, z);
    const point_source source{*this, x, y, z};
    const auto result = evaluate<Left, pack<T>>(object, source);
    RAFTER_UNROLL
    for (int f = input_count<K>; f < field_count<K>; ++f)
      element(f, x, y, z) = result.field[f].lane(0);
  }

  /// The same for a CPU's traversals, which share one copy.
  RAFTER_HOT_LOOP void lone_point(int64_t x, int64_t y, int64_t z) const { any_point(x, y, z); }
};

}  // namespace rafter
