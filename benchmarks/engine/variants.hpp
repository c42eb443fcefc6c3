#pragma once

#include <type_traits>
#include <vector>

#include "rafter/benchmarks/engine/instance.hpp"
#include "rafter/benchmarks/engine/spaces.hpp"
#include "rafter/benchmarks/engine/traversals/cpu_pointwise.hpp"
#include "rafter/benchmarks/engine/traversals/team_pointwise.hpp"
#include "rafter/layouts/separate.hpp"

namespace rafter {

template <layout Layout>
field_map map_of(const problem& task) {
  return Layout::map(extents_of<Layout::rank>(task), task.stored_fields);
}

template <class Target, kernel K, layout Layout, class Traversal>
void add_variant(std::vector<variant>& to, const variant_name& name) {
  static_assert(field_count<K> <= max_kernel_fields, "a kernel has at most 16 fields");
  static_assert(read_count<K> > 0, "a kernel reads at least one field");
  static_assert(K::info.steps == 1 || (K::info.rank > 0 && K::info.outputs <= K::info.inputs),
                "only a stencil takes several steps, and each of its outputs needs an input");
  static constexpr recipe<typename Target::space> how{K::info,
                                                      sizeof(typename Layout::value_type),
                                                      detail::is_left<typename Layout::order>,
                                                      Traversal::kind,
                                                      map_of<Layout>,
                                                      Traversal::launch,
                                                      evaluate_reference<K>,
                                                      audit_kernel<K>};
  add_recipe(to, name, how);
}

template <class Target, kernel K, class T, bool AnyLayout>
using tuned_pointwise =
    std::conditional_t<Target::teams, team_pointwise<typename Target::space, K, T>,
                       cpu_pointwise<typename Target::space, K, T, AnyLayout>>;

/// An instance owns the memory, so that the views need not count their copies.
using unmanaged = Kokkos::MemoryUnmanaged;

/// Plain arrays.
template <class Target, class T, int Rank = 1>
using arrays = separate<T, Rank, Kokkos::LayoutLeft, typename Target::memory, unmanaged>;

}  // namespace rafter
