#pragma once

#include "rafter/benchmarks/engine/gpu/teams.hpp"
#include "rafter/benchmarks/engine/grid/box_grid.hpp"

namespace rafter {

/// A box on a GPU. Neighbouring threads take neighbouring points of a row. If `Tuned`, each marches
/// through several planes, and finds the last one's values in the first-level cache.
template <class Space, kernel K, class Fields, bool Left, bool Coloured, bool Tuned>
struct gpu_box {
  static constexpr const traversal* kind = Tuned ? &traversals::box : &traversals::loop;
  using grid_type = box_grid<K, Fields, Left>;
  using T = typename Fields::real;

  K object;
  grid_type grid;
  radix points, rows;
  int64_t march, items;
  T* scratch;

  static void launch(const Space& space, const operands& args) {
    const grid_type grid(args);
    const int64_t along = ceil_div(grid.end[0] - grid.begin[0], Coloured ? 2 : 1);
    const int64_t march = args.task.tuned(keys::march);
    const int64_t items = along * grid.rows() * ceil_div(grid.planes(), march);
    auto* scratch = static_cast<T*>(args.spare->reserve(
        workspace::scratch, items * grid.levels() * K::info.scratch * sizeof(T)));
    launch_items<K>(args, Kokkos::RangePolicy<Space, Kokkos::IndexType<int64_t>>(space, 0, items),
                    gpu_box{args.kernel_object<K>(), grid, radix(along), radix(grid.rows()), march,
                            items, scratch});
  }

  RAFTER_INLINE double operator()(int64_t item) const {
    T* const own = grid_type::scratch_fields > 0 ? scratch + item : nullptr;
    const int64_t first = grid.begin[0] + points.take_digit(item) * (Coloured ? 2 : 1);
    const int64_t number = rows.take_digit(item);
    double result = identity_of<K, double>();
    for (int64_t plane = item * march; plane < std::min((item + 1) * march, grid.planes());
         ++plane) {
      auto row = grid.row_of(number, plane);
      const int64_t x = first + (Coloured ? grid.off_colour(row, first) : 0);
      if (x < grid.end[0])
        result =
            reduced<K, double>(result, grid.template one_point<false>(object, row, x, own, items));
    }
    return result;
  }
};

}  // namespace rafter
