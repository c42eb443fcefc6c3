#pragma once

#include <stdexcept>

#include "rafter/benchmarks/engine/kernel/device_audit.hpp"
#include "rafter/benchmarks/engine/kernel/kernel_check.hpp"
#include "rafter/benchmarks/engine/kernel/reference.hpp"
#include "rafter/benchmarks/engine/runtime/launch_plan.hpp"
#include "rafter/benchmarks/engine/runtime/memory.hpp"
#include "rafter/benchmarks/engine/runtime/tuned.hpp"
#include "rafter/layouts/aosoa.hpp"
#include "rafter/layouts/field_first.hpp"
#include "rafter/layouts/field_inner.hpp"
#include "rafter/layouts/field_last.hpp"
#include "rafter/layouts/separate.hpp"

namespace rafter {

// Runs a kernel on an application's own data, by the traversal that `rafter run` measures.
// docs/launch.md shows how.

namespace detail {

template <layout Layout>
field_store store_of(const Layout& x) {
  field_store store{{}, Layout::map(x.extents(), x.fields())};
  for (int a = 0; a < store.map.allocations; ++a) store.allocation[a] = x.data(a);
  return store;
}

template <class Space>
std::unique_ptr<workspace> make_workspace() {
  return std::make_unique<workspace_in<typename Space::memory_space>>();
}

template <kernel K>
void require(bool holds, const char* otherwise) {
  if (!holds)
    throw std::invalid_argument("rafter::launch: " + std::string(K::info.name) + ": " + otherwise);
}

template <class Space, kernel K>
audit audit_where_it_runs([[maybe_unused]] const void* space, const void* object, int levels,
                          [[maybe_unused]] void* shared) {
  if constexpr (is_device<Space>) {
    return audit_on_device(*static_cast<const Space*>(space), *static_cast<const K*>(object),
                           levels, shared);
  } else {
    return audit_kernel<K>(object, levels);
  }
}

/// Chosen for a wrong type, so that its message is the only one.
template <class Space, kernel K, layout Layout>
  requires(!is_field_type<typename Layout::value_type>())
double launch_on_layouts(const Space&, const K&, const Layout&, const field_store&,
                         const launch_parameters&);

template <class Space, kernel K, layout Layout>
auto launch_on_layouts(const Space& space, const K& object, const Layout& in,
                       const field_store& out, const launch_parameters& parameters) {
  using T = typename Layout::value_type;
  using order = typename Layout::order;
  static_assert(declares_itself<K>());
  static_assert(!K::info.free_form, "a free-form kernel is launched by its own run()");
  static_assert(K::info.rank == 0 ? Layout::rank <= 4 : Layout::rank == K::info.rank,
                "the layout's rank must be info.rank, or at most 4 for a pointwise kernel");
  static_assert(Kokkos::SpaceAccessibility<Space, typename Layout::memory_space>::accessible,
                "the execution space cannot reach the layout's memory");
  require<K>(in.fields() == read_count<K>, "'in' must hold exactly its inputs and updated fields");

  // Any layout of one field is then a plain array.
  using stored =
      std::conditional_t<read_count<K> == 1 && K::info.outputs <= 1 && unpadded<Layout>,
                         separate<T, Layout::rank, order, typename Layout::memory_space>, Layout>;
  using tuned = tuned_traversal<target<Space>, K, stored>;
  static constexpr launch_kind kind{K::info,
                                    sizeof(T),
                                    is_left<order>,
                                    is_device<Space>,
                                    sampled_layout<Layout>::map(3).allocations > 1,
                                    Layout::name,
                                    storage_of<stored>,
                                    tuned::kind,
                                    suits_temporal<target<Space>, K, stored>,
                                    audit_where_it_runs<Space, K>,
                                    std::is_empty_v<K> ? 0 : sizeof(K),
                                    target<Space>::name,
                                    make_workspace<Space>};
  const field_store fields = store_of(in);
  launch_site site{&kind,
                   {},
                   common_run(fields.map, out.map, product(in.extents())),
                   space.concurrency(),
                   Kokkos::Tools::Experimental::device_id(space)};
  for (int d = 0; d < Layout::rank; ++d) site.extents[d] = in.extents()[d];

  double sum = 0;
  if (product(in.extents()) > 0) {
    const auto args = plan_launch(site, &space, &object, fields, out, parameters);
    run_passes(*args, fields, out, [&] {
      if constexpr (suits_temporal<target<Space>, K, stored>) {
        if (args->task.traversal->fuses_steps)
          return temporal_stencil<target<Space>, K, stored>::launch(space, *args);
      }
      tuned::launch(space, *args);
    });
    if constexpr (has_sum<K>) {
      space.fence(args->label);
      sum = *args->sum;
    }
  }
  if constexpr (has_sum<K>) return sum;
}

}  // namespace detail

/// Runs a pointwise, stencil or column kernel. `in` holds its inputs and then its updated fields,
/// and `out` its outputs. Like `Kokkos::parallel_for` it may return before the work is done; a
/// kernel with a sum waits, and returns that. Throws std::invalid_argument if the extents or the
/// numbers of fields do not match, or if a written field overlaps another.
template <class Space, kernel K, layout Layout>
  requires Kokkos::is_execution_space_v<Space>
auto launch(const Space& space, const K& object, const Layout& in, const Layout& out,
            const launch_parameters& parameters = {}) {
  detail::require<K>(detail::same_extents(in, out), "'in' and 'out' have different extents");
  detail::require<K>(out.fields() == K::info.outputs, "'out' must hold exactly its outputs");
  return detail::launch_on_layouts(space, object, in, detail::store_of(out), parameters);
}

template <class Space, kernel K, layout Layout>
  requires Kokkos::is_execution_space_v<Space>
auto launch(const Space& space, const K& object, const Layout& in,
            const launch_parameters& parameters = {}) {
  static_assert(K::info.outputs == 0, "a kernel with outputs needs launch(kernel, in, out)");
  return detail::launch_on_layouts(space, object, in, {{}, Layout::map(in.extents(), 0)},
                                   parameters);
}

/// On the execution space that the layout's memory belongs to.
template <kernel K, layout Layout>
auto launch(const K& object, const Layout& in, const Layout& out,
            const launch_parameters& parameters = {}) {
  return launch(typename Layout::memory_space::execution_space(), object, in, out, parameters);
}

template <kernel K, layout Layout>
auto launch(const K& object, const Layout& in, const launch_parameters& parameters = {}) {
  return launch(typename Layout::memory_space::execution_space(), object, in, parameters);
}

}  // namespace rafter
