#pragma once

#include "rafter/benchmarks/engine/cpu/pointwise.hpp"
#include "rafter/benchmarks/engine/gpu/pointwise.hpp"
#include "rafter/benchmarks/engine/grid/field_types.hpp"
#include "rafter/benchmarks/engine/runtime/instance.hpp"
#include "rafter/benchmarks/engine/runtime/spaces.hpp"
#include "rafter/layouts/separate.hpp"

namespace rafter {

template <layout Layout>
field_map map_of(const problem& task, int fields) {
  const field_map map = Layout::map(extents_of<Layout::rank>(task), fields);
  if (task.row_pad == 0 && task.field_pad == 0) return map;
  // Only SoA is padded.
  const int64_t run = task.row_pad > 0 ? task.grid()[0] : task.points();
  const int64_t length = task.points() / run * (run + task.row_pad) + task.field_pad;
  return {run, run + task.row_pad, task.separate ? 0 : length,
          task.separate ? length : length * fields, map.allocations};
}

template <class Target, kernel K, layout Layout, class Traversal>
constexpr recipe<typename Target::space> recipe_of() {
  using T = typename Layout::value_type;
  using real = typename decltype(detail::measured_fields<K, T, true, storage_class::rows>())::real;
  recipe<typename Target::space> how{K::info,
                                     sizeof(T),
                                     detail::is_left<typename Layout::order>,
                                     detail::sampled_layout<Layout>::map(3).allocations > 1,
                                     storage_of<Layout>,
                                     Traversal::kind,
                                     map_of<Layout>,
                                     Traversal::launch,
                                     checks_of<K, real>(),
                                     nullptr};
  if constexpr (!K::info.free_form) how.inspect = audit_kernel<K>;
  if constexpr (measured_in_box<K>) how.kinds = detail::declared_kinds<K, T>;
  if constexpr (requires(grid_extents extents) { K::make(extents); }) {
    how.make = [](const grid_extents& extents) -> std::shared_ptr<const void> {
      return std::make_shared<K>(K::make(extents));
    };
  } else {
    static_assert(
        !requires { &K::make; },
        "make must be static, and take the grid's extents as rafter::coordinates<RANK>");
  }
  return how;
}

template <class Target, kernel K, layout Layout, class Traversal>
void add_variant(std::vector<variant>& to, const variant_name& name,
                 const std::shared_ptr<const void>& object = std::make_shared<K>()) {
  static constexpr auto how = recipe_of<Target, K, Layout, Traversal>();
  add_recipe(to, name, how, object);
}

template <class Target, kernel K, class T, pointwise_storage Storage>
using tuned_pointwise =
    std::conditional_t<Target::teams, team_pointwise<typename Target::space, K, T>,
                       cpu_pointwise<typename Target::space, K, T, Storage>>;

/// An instance owns the memory, so that the views need not count their copies.
using unmanaged = Kokkos::MemoryUnmanaged;

/// Plain arrays.
template <class Target, class T, int Rank = 1>
using arrays = separate<T, Rank, Kokkos::LayoutLeft, typename Target::memory, unmanaged>;

}  // namespace rafter
