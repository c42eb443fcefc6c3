#pragma once

#include "rafter/benchmarks/engine/traversals/column_grid.hpp"
#include "rafter/benchmarks/engine/traversals/stencil_mdrange.hpp"

namespace rafter {

/// The baseline for column kernels: a Kokkos loop over the columns, with the scratch fields in
/// temporary arrays of the grid's size and order.
template <class Space, kernel K, layout Layout>
struct column_loop {
  static constexpr traversal_kind kind = traversal_kind::loop;
  using T = typename Layout::value_type;
  static constexpr bool left = detail::is_left<typename Layout::order>;
  using grid_type = column_grid<K, T, left>;
  static constexpr bool three = grid_type::three;

  grid_type columns;
  viewed_fields<K, Layout> data;
  T* scratch;
  int64_t nx, ny;

  static void launch(const Space& space, const operands& args) {
    const column_loop body{grid_type(args), viewed_fields<K, Layout>(args),
                           grid_type::whole_scratch(args), args.task.shape[0],
                           three ? args.task.shape[1] : 1};
    if constexpr (three) {
      constexpr auto order = left ? Kokkos::Iterate::Left : Kokkos::Iterate::Right;
      using policy =
          Kokkos::MDRangePolicy<Space, Kokkos::Rank<2, order, order>, Kokkos::IndexType<int64_t>>;
      launch_on<false>(args, policy(space, {0, 0}, {body.nx, body.ny}), body);
    } else {
      launch_on<false>(
          args, Kokkos::RangePolicy<Space, Kokkos::IndexType<int64_t>>(space, 0, body.nx), body);
    }
  }

  struct source {
    const column_loop& loop;
    int64_t x, y;

    RAFTER_INLINE T& element(int f, int64_t at_x, int64_t at_y, int z) const {
      if (f < field_count<K>) return loop.data(f, at_x, three ? at_y : z, z);
      const int64_t levels = loop.columns.levels;
      const int64_t point = left ? x + loop.nx * (y + loop.ny * z) : z + levels * (y + loop.ny * x);
      return loop.scratch[(f - field_count<K>)*loop.nx * loop.ny * levels + point];
    }
    template <int Field, int DX, int DY>
    RAFTER_INLINE pack<T> load(int z) const {
      const auto& grid = loop.columns.grid;
      return element(Field, grid.template beside<DX>(x, loop.nx),
                     grid.template beside<DY>(y, loop.ny), z);
    }
    template <int Field>
    RAFTER_INLINE void store(int z, const pack<T>& value) const {
      element(Field, x, y, z) = value.lane(0);
    }
    RAFTER_INLINE void enter(int /*z*/) const {}
    RAFTER_INLINE known_place place() const { return {{x, y, 0, 0}}; }
  };

  RAFTER_FLAT void operator()(int64_t x, int64_t y = 0) const {
    const int64_t i = left || !three ? x : y;
    const int64_t j = left || !three ? y : x;
    if (!columns.computes(i, j)) return columns.keep(i, j);
    sweep<pack<T>>(columns.grid.object, source{*this, x, y}, columns.levels);
  }
};

}  // namespace rafter
