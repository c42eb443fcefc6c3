#pragma once

#include "rafter/benchmarks/engine/grid/plain_grid.hpp"

namespace rafter {

/// The points within the radius of the boundary: whole planes, then rows, then the ends of rows.
template <kernel K, class T, bool Left>
struct stencil_shell {
  stencil_grid<K, T, Left> grid;
  int64_t inner_x, inner_y, inner_z;

  explicit stencil_shell(const operands& args)
      : grid(args),
        inner_x(std::max<int64_t>(0, grid.nx - 2 * grid.x_radius)),
        inner_y(std::max<int64_t>(0, grid.ny - 2 * grid.row_radius)),
        inner_z(std::max<int64_t>(0, grid.nz - 2 * grid.plane_radius)) {}

  template <class Space>
  static void launch(const Space& space, const operands& args) {
    if constexpr (K::info.outputs > 0 || !keeps_edges<K>) {
      const stencil_shell shell(args);
      const int64_t count = args.points - shell.inner_x * shell.inner_y * shell.inner_z;
      launch_on<false>(
          args, Kokkos::RangePolicy<Space, Kokkos::IndexType<int64_t>>(space, 0, count), shell);
    }
  }

  /// The i-th of the coordinates that are not among the `inner` middle ones.
  RAFTER_INLINE static int64_t outer(int64_t i, int64_t inner) {
    return i < radius_of<K> ? i : i + inner;
  }

  RAFTER_FLAT void operator()(int64_t i) const {
    const int64_t nx = grid.nx;
    const int64_t ny = grid.ny;
    const int64_t in_planes = (grid.nz - inner_z) * ny * nx;
    const int64_t in_rows = inner_z * (ny - inner_y) * nx;
    int64_t x = i % nx;
    int64_t y = i / nx % ny;
    int64_t z = outer(i / nx / ny, inner_z);
    if (i >= in_planes + in_rows) {
      const int64_t end = i - in_planes - in_rows;
      const int64_t row = end / (nx - inner_x);
      x = outer(end % (nx - inner_x), inner_x);
      y = row % inner_y + grid.row_radius;
      z = row / inner_y + grid.plane_radius;
    } else if (i >= in_planes) {
      const int64_t row = (i - in_planes) / nx;
      y = outer(row % (ny - inner_y), inner_y);
      z = row / (ny - inner_y) + grid.plane_radius;
    }
    if constexpr (keeps_edges<K>) {
      grid.keep(x, y, z);
    } else {
      grid.any_point(x, y, z);
    }
  }
};

/// Dimensions in memory order, with the first one innermost.
template <class Space, int Rank>
using left_mdrange =
    Kokkos::MDRangePolicy<Space, Kokkos::Rank<Rank, Kokkos::Iterate::Left, Kokkos::Iterate::Left>,
                          Kokkos::IndexType<int64_t>>;

/// The stencil baseline on a GPU: an MDRangePolicy over the interior, and a launch for the edges.
template <class Space, kernel K, class T, bool Left, storage_class S>
struct stencil_mdrange {
  static constexpr const traversal* kind = &traversals::loop;
  plain_grid<K, T, Left, S> grid;

  static void launch(const Space& space, const operands& args) {
    const stencil_mdrange body{plain_grid<K, T, Left, S>(args)};
    const auto& g = body.grid;
    const coordinates<3> begin{g.x_radius, g.row_radius, g.plane_radius};
    const coordinates<3> end{g.nx - begin[0], g.ny - begin[1], g.nz - begin[2]};
    if (begin[0] < end[0] && begin[1] < end[1] && begin[2] < end[2]) {
      if constexpr (K::info.rank == 3) {
        launch_on<false>(args, left_mdrange<Space, 3>(space, begin, end), body);
      } else {
        launch_on<false>(
            args, left_mdrange<Space, 2>(space, {begin[0], begin[2]}, {end[0], end[2]}), body);
      }
    }
    stencil_shell<K, T, Left>::launch(space, args);
  }

  RAFTER_FLAT void operator()(int64_t x, int64_t y, int64_t z) const {
    grid.compute(grid.object, x, y, z);
  }
  RAFTER_FLAT void operator()(int64_t x, int64_t z) const { (*this)(x, 0, z); }
};

}  // namespace rafter
