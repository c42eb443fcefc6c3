#pragma once

#include "rafter/benchmarks/engine/traversals/loops.hpp"
#include "rafter/benchmarks/engine/traversals/stencil_grid.hpp"

namespace rafter {

/// The points within the radius of the boundary: whole planes, then rows, then the ends of rows.
template <kernel K, class T, bool Left>
struct stencil_shell {
  stencil_grid<K, T, Left> grid;
  int64_t inner_x, inner_y, inner_z;

  explicit stencil_shell(const operands& args)
      : grid(args),
        inner_x(std::max<int64_t>(0, grid.nx - 2 * grid.radius)),
        inner_y(std::max<int64_t>(0, grid.ny - 2 * grid.row_radius)),
        inner_z(std::max<int64_t>(0, grid.nz - 2 * grid.radius)) {}

  /// The i-th of the coordinates that are not among the `inner` middle ones.
  RAFTER_INLINE int64_t outer(int64_t i, int64_t inner) const {
    return i < radius_of<K> ? i : i + inner;
  }

  RAFTER_INLINE void operator()(int64_t i) const {
    const int64_t nx = grid.nx;
    const int64_t ny = grid.ny;
    const int64_t in_planes = (grid.nz - inner_z) * ny * nx;
    const int64_t in_rows = inner_z * (ny - inner_y) * nx;
    if (i < in_planes) {
      grid.any_point(i % nx, i / nx % ny, outer(i / nx / ny, inner_z));
    } else if (i < in_planes + in_rows) {
      const int64_t row = (i - in_planes) / nx;
      grid.any_point(i % nx, outer(row % (ny - inner_y), inner_y),
                     row / (ny - inner_y) + grid.radius);
    } else {
      const int64_t end = i - in_planes - in_rows;
      const int64_t row = end / (nx - inner_x);
      grid.any_point(outer(end % (nx - inner_x), inner_x), row % inner_y + grid.row_radius,
                     row / inner_y + grid.radius);
    }
  }
};

/// The stencil baseline: an MDRangePolicy over the interior, free of branches so that it
/// vectorises, and a second launch for the edges.
template <class Space, kernel K, layout Layout>
struct stencil_mdrange {
  static constexpr traversal_kind kind = traversal_kind::loop;
  using T = typename Layout::value_type;
  static constexpr int rank = Layout::rank;
  static constexpr bool evolves = K::info.steps > 1;

  Layout data;
  Kokkos::Array<int, field_count<K>> slot;

  static void launch(const Space& space, const operands& args) {
    const stencil_shell<K, T, detail::is_left<typename Layout::order>> shell(args);
    const int64_t interior = shell.inner_x * shell.inner_y * shell.inner_z;
    if (interior > 0) {
      stencil_mdrange body{wrap<Layout>(args), {}};
      std::copy_n(args.slot.begin(), field_count<K>, body.slot.data());
      coordinates<rank> begin{};
      coordinates<rank> end = extents_of<rank>(args.task);
      for (int d = 0; d < rank; ++d) {
        begin[d] = radius_of<K>;
        end[d] -= radius_of<K>;
      }
      launch_on<false>(args, matching_mdrange<Space, Layout>(space, begin, end), body);
    }
    if (K::info.outputs > 0 || !keeps_edges<K>) {
      using policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<int64_t>>;
      launch_on<false>(args, policy(space, 0, args.points - interior), shell);
    }
  }

  RAFTER_INLINE T& element(int64_t x, int64_t y, [[maybe_unused]] int64_t z, int f) const {
    const int stored = evolves ? slot[f] : f;
    if constexpr (rank == 2) {
      return data({x, y}, stored);
    } else {
      return data({x, y, z}, stored);
    }
  }

  struct view_point {
    using value = pack<T>;
    const stencil_mdrange& loop;
    int64_t x, y, z;
    value field[field_count<K>];

    template <int Field, int DX, int DY, int DZ>
    RAFTER_INLINE value read() const {
      return loop.element(x + DX, y + DY, z + DZ, Field);
    }
  };

  RAFTER_FLAT void operator()(int64_t x, int64_t y, int64_t z = 0) const {
    view_point point{*this, x, y, z, {}};
    K::apply(point);
    RAFTER_UNROLL
    for (int f = input_count<K>; f < field_count<K>; ++f)
      element(x, y, z, f) = point.field[f].lane(0);
  }
};

}  // namespace rafter
