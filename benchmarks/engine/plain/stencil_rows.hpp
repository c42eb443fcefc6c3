#pragma once

#include "rafter/benchmarks/engine/cpu/parts.hpp"
#include "rafter/benchmarks/engine/grid/plain_grid.hpp"

namespace rafter {

/// The stencil baseline on a CPU. Each thread takes its share of the rows, as under a RangePolicy.
///
/// An MDRangePolicy would deal small tiles to the threads in turn, which can halve the speed. Nor
/// can it tell a compiler that the fields do not overlap, so its loop is vectorised only by chance.
template <class Space, kernel K, class T, bool Left, storage_class S>
class stencil_rows {
 public:
  static constexpr const traversal* kind = &traversals::loop;

  static void launch(const Space& space, const operands& args) {
    const grid_type grid(args);
    const int64_t rows = grid.ny * grid.nz;
    on_each_part<false>(space, args, [&](int part, int parts) {
      const int64_t end = share_begin(rows, part + 1, parts);
      for (int64_t r = share_begin(rows, part, parts); r < end; ++r)
        row(grid, r % grid.ny, r / grid.ny);
    });
  }

 private:
  using grid_type = plain_grid<K, T, Left, S>;
  static constexpr int rx = grid_type::x_radius;

  RAFTER_HOT_LOOP static void row(const grid_type& grid, int64_t y, int64_t z) {
    const int64_t nx = grid.nx;
    const int64_t begin = keeps_edges<K> && !grid.inner_row(y, z) ? nx : std::min<int64_t>(rx, nx);
    const int64_t end = std::max(begin, nx - rx);
    // A copy, whose members no store can change.
    const K object = grid.object;
    const by_edge_rule<K, grid_type::row_radius> ys(y, grid.ny);
    const by_edge_rule<K, grid_type::plane_radius> zs(z, grid.nz);
    for_each_point<K>(begin, end, [&](int64_t x) __attribute__((always_inline)) {
      grid.compute(object, x, ys, zs);
    });
    for (int64_t i = 0; i < nx - (end - begin); ++i) {
      const int64_t x = i < begin ? i : i + end - begin;
      if constexpr (keeps_edges<K>) {
        grid.copy_inputs(x, y, z, std::make_integer_sequence<int, K::info.outputs>());
      } else {
        grid.compute(object, by_edge_rule<K, rx>(x, nx), ys, zs);
      }
    }
  }
};

}  // namespace rafter
