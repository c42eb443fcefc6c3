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
        inner_x(std::max<int64_t>(0, grid.nx - 2 * grid.x_radius)),
        inner_y(std::max<int64_t>(0, grid.ny - 2 * grid.row_radius)),
        inner_z(std::max<int64_t>(0, grid.nz - 2 * grid.plane_radius)) {}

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

/// A kernel's fields through their layouts' views.
template <kernel K, layout Layout>
struct viewed_fields {
  Layout fixed, out;
  std::conditional_t<(evolving_count<K> > 0), Layout, int> evolving;
  int first_evolving, first_out;

  explicit viewed_fields(const operands& args)
      : fixed(wrap<Layout>(args, fixed_fields)),
        out(wrap<Layout>(args, output_fields)),
        evolving(wrap_evolving(args)),
        first_evolving(args.store[evolving_fields].first),
        first_out(args.store[output_fields].first) {}

  static auto wrap_evolving([[maybe_unused]] const operands& args) {
    if constexpr (evolving_count<K> > 0) {
      return wrap<Layout>(args, evolving_fields);
    } else {
      return 0;
    }
  }

  RAFTER_INLINE auto& operator()(int f, int64_t x, int64_t y, [[maybe_unused]] int64_t z) const {
    coordinates<Layout::rank> at{x, y};
    if constexpr (Layout::rank == 3) at[2] = z;
    if constexpr (evolving_count<K> > 0) {
      if (f < evolving_count<K>) return evolving(at, first_evolving + f);
    }
    return f < read_count<K> ? fixed(at, f) : out(at, first_out + f - read_count<K>);
  }
};

/// The stencil baseline: an MDRangePolicy over the interior, free of branches so that it
/// vectorises, and a second launch for the edges.
template <class Space, kernel K, layout Layout>
struct stencil_mdrange {
  static constexpr traversal_kind kind = traversal_kind::loop;
  using T = typename Layout::value_type;
  static constexpr int rank = Layout::rank;

  K object;
  viewed_fields<K, Layout> data;

  static void launch(const Space& space, const operands& args) {
    const stencil_shell<K, T, detail::is_left<typename Layout::order>> shell(args);
    const int64_t interior = shell.inner_x * shell.inner_y * shell.inner_z;
    if (interior > 0) {
      const stencil_mdrange body{args.kernel_object<K>(), viewed_fields<K, Layout>(args)};
      coordinates<rank> begin{};
      coordinates<rank> end = extents_of<rank>(args.task);
      for (int d = 0; d < rank - (K::info.horizontal ? 1 : 0); ++d) {
        begin[d] = radius_of<K>;
        end[d] -= radius_of<K>;
      }
      launch_on<false>(args, matching_mdrange<Space, Layout>(space, begin, end), body);
    }
    if constexpr (K::info.outputs > 0 || !keeps_edges<K>) {
      using policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<int64_t>>;
      launch_on<false>(args, policy(space, 0, args.points - interior), shell);
    }
  }

  /// Offsets stay in the order of the dimensions, as that of order left has them.
  struct source {
    const viewed_fields<K, Layout>& data;
    int64_t x, y, z;

    template <int Field, int D0, int D1, int D2>
    RAFTER_INLINE pack<T> at() const {
      return data(Field, x + D0, y + (rank == 3 ? D1 : D2), z + D2);
    }
    RAFTER_INLINE known_place place() const { return {{x, y, z, 0}}; }
  };

  RAFTER_FLAT void operator()(int64_t x, int64_t y, int64_t z = 0) const {
    const source from{data, x, y, z};
    const auto point = evaluate<true, pack<T>>(object, from);
    RAFTER_UNROLL
    for (int f = input_count<K>; f < field_count<K>; ++f) data(f, x, y, z) = point.field[f].lane(0);
  }
};

}  // namespace rafter
