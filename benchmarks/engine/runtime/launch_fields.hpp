#pragma once

#include "rafter/benchmarks/engine/kernel/device_audit.hpp"
#include "rafter/benchmarks/engine/runtime/launch_check.hpp"
#include "rafter/benchmarks/engine/runtime/memory.hpp"
#include "rafter/benchmarks/engine/runtime/tuned.hpp"
#include "rafter/layouts/field_first.hpp"
#include "rafter/layouts/field_last.hpp"

// Chooses the traversal for the fields that `launch` was given.
namespace rafter::detail {

template <layout Layout>
field_store store_of(const Layout& x) {
  field_store store{{}, Layout::map(x.extents(), x.fields())};
  for (int a = 0; a < store.map.allocations; ++a) store.allocation[a] = x.data(a);
  return store;
}

/// One of a layout's `Count` fields, with the members of a view_field.
template <layout Layout, int Count>
struct layout_field {
  using element = typename Layout::value_type;
  using memory_space = typename Layout::memory_space;
  using order = typename Layout::order;
  /// Any layout of one field is a plain array, unless it has padding.
  static constexpr auto storage =
      Count == 1 && unpadded<Layout> ? storage_class::rows : storage_of<Layout>;
  static constexpr bool lower = false, writable = true;
  static constexpr int rank = Layout::rank,
                       block = in_blocks<storage> ? static_cast<int>(storage) : 0;
  static constexpr unsigned along = (1U << rank) - 1;
  static constexpr int fastest = storage == storage_class::interleaved ? no_dimension
                                 : is_left<order>                      ? 0
                                                                       : rank - 1;

  const Layout& fields;
  int number;

  placed_field place() const {
    const field_map map = Layout::map(fields.extents(), Count);
    element* data = map.allocations > 1 ? fields.data(number) : fields.data(0) + number * map.step;
    placed_field field{
        {data, sizeof(element), map.run, map.stride, {}, std::is_integral_v<element>}};
    for (int d = 0; d < rank; ++d) field.extents[d] = fields.extents()[d];
    if (product(fields.extents()) > 0)
      field.descriptor =
          with_steps(field.descriptor, {{field.extents.data(), rank}, is_left<order>}, block > 0);
    return field;
  }
  static std::string label() { return ""; }
};

template <int Count, class... Fields>
auto fields_of(const view_list<Fields...>& list) {
  return list.fields;
}

template <int Count, layout Layout>
auto fields_of(const Layout& x) {
  return [&]<int... F>(std::integer_sequence<int, F...>) {
    return std::tuple{layout_field<Layout, Count>{x, F}...};
  }(std::make_integer_sequence<int, Count>());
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

template <class Space, kernel K, layout Layout>
constexpr launch_kind kind_of(std::string_view name, const traversal* usual, bool has_temporal) {
  return {K::info,
          sizeof(typename Layout::value_type),
          is_left<typename Layout::order>,
          is_device<Space>,
          sampled_layout<Layout>::map(3).allocations > 1,
          name,
          storage_of<Layout>,
          usual,
          has_temporal,
          audit_where_it_runs<Space, K>,
          std::is_empty_v<K> ? 0 : sizeof(K),
          target<Space>::name,
          []() -> std::unique_ptr<workspace> {
            return std::make_unique<workspace_in<typename Space::memory_space>>();
          }};
}

/// One call of `launch`.
template <class Space, kernel K>
struct launcher {
  const Space& space;
  const K& object;
  launch_grid& grid;
  const launch_parameters& parameters;

  std::shared_ptr<operands> plan(const launch_kind& kind, int64_t run) const {
    return plan_launch({&kind, grid.extents, run, space.concurrency(),
                        Kokkos::Tools::Experimental::device_id(space)},
                       &space, &object, grid, parameters);
  }

  double result_of(const operands& args) const {
    if constexpr (reduces<K>) space.fence(args.label);
    return reduces<K> ? *args.sum : 0;
  }

  /// By the traversals that take whole layouts. `Named` is the one whose tunings apply.
  template <layout Layout, layout Named = Layout>
  double on_layouts(const field_store& in, const field_store& out) const {
    using tuned = tuned_traversal<target<Space>, K, Layout, false>;
    constexpr bool temporal = suits_temporal<target<Space>, K, Layout, false>;
    static constexpr launch_kind kind =
        kind_of<Space, K, Layout>(Named::name, tuned::kind, temporal);
    int64_t points = 1;
    for (int d = 0; d < Layout::rank; ++d) points *= grid.extents[d];
    for (int f = 0; f < field_count<K>; ++f)
      grid.fields[f] = f < read_count<K> ? in.field(f, kind.element_bytes)
                                         : out.field(f - read_count<K>, kind.element_bytes);
    const auto args = plan(kind, common_run(in.map, out.map, points));
    run_passes(*args, in, out, [&] {
      if constexpr (temporal) {
        if (args->task.traversal->fuses_steps)
          return temporal_stencil<target<Space>, K, Layout>::launch(space, *args);
      }
      tuned::launch(space, *args);
    });
    return result_of(*args);
  }

  /// Fields whose strides are known only now are taken as `Unknown`.
  template <int Rank, class Order, bool Coloured, spacing Unknown, class... Fields>
  double on_box() const {
    constexpr int lane = lane_dimension(K::info, Rank, is_left<Order>);
    // Later steps read what earlier ones wrote, wherever that lies.
    constexpr bool alike =
        K::info.steps == 1 || ((Fields::lower || Fields::fastest == lane) && ...);
    using fields =
        typed_fields<typed_field<typename Fields::element,
                                 (Fields::along >> lane & 1) == 0       ? spacing::constant
                                 : !alike                               ? spacing::strided
                                 : Fields::fastest == lane              ? spacing::adjacent
                                 : Fields::fastest == unknown_dimension ? Unknown
                                                                        : spacing::strided,
                                 Fields::block>...>;
    using tuned = box_traversal<target<Space>, K, fields, is_left<Order>, Coloured, true>;
    using like = separate<typename fields::real, Rank, Order, typename Space::memory_space>;
    static constexpr launch_kind kind = kind_of<Space, K, like>(like::name, tuned::kind, false);
    const auto args = plan(kind, std::numeric_limits<int64_t>::max());
    run_box_passes(*args, [&] { tuned::launch(space, *args); });
    return result_of(*args);
  }

  /// Views that make up an SoA or an AoS run as that layout does, if the sweep is `Whole`.
  template <int Rank, class Order, bool Whole, bool Coloured, class First, class... Fields>
  double in_order() const {
    using T = typename First::element;
    using memory = typename Space::memory_space;
    constexpr bool left = is_left<Order>;
    constexpr int lane = lane_dimension(K::info, Rank, left);
    constexpr bool unknown =
        ((First::fastest == unknown_dimension) || ... || (Fields::fastest == unknown_dimension));
    if constexpr (Whole && !needs_box<K> && std::is_floating_point_v<T> && !First::lower &&
                  ((std::is_same_v<T, typename Fields::element> && !Fields::lower) && ...)) {
      const auto as_layouts = [&](bool interleaved) {
        return std::pair(grid.as_layout(0, read_count<K>, left, interleaved),
                         grid.as_layout(read_count<K>, K::info.outputs, left, interleaved));
      };
      if (const auto [in, out] = as_layouts(false); in && out)
        return on_layouts<separate<T, Rank, Order, memory>>(*in, *out);
      if constexpr (unknown) {
        using records = std::conditional_t<left, field_first<T, Rank, Order, memory>,
                                           field_last<T, Rank, Order, memory>>;
        if (const auto [in, out] = as_layouts(true); in && out)
          return on_layouts<records>(*in, *out);
      }
    }
    if constexpr (unknown) {
      constexpr std::array open{
          First::fastest == unknown_dimension && (First::along >> lane & 1) != 0,
          (Fields::fastest == unknown_dimension && (Fields::along >> lane & 1) != 0)...};
      for (int f = 0; f < field_count<K>; ++f) {
        if (open[f] && grid.fields[f].step[lane] != 1)
          return on_box<Rank, Order, Coloured, spacing::strided, First, Fields...>();
      }
    }
    return on_box<Rank, Order, Coloured, spacing::adjacent, First, Fields...>();
  }

  /// The sweep follows the last field, which is written if any is.
  template <int Rank, bool Whole, bool Coloured, class... Fields>
  double on_fields(const std::tuple<Fields...>& /*all*/) const {
    using last = std::tuple_element_t<last_of_full_rank<Fields...>(), std::tuple<Fields...>>;
    using order = std::conditional_t<Rank == 1, Kokkos::LayoutLeft, typename last::order>;
    if constexpr (Rank == 1 || last::fastest != unknown_dimension) {
      return in_order<Rank, order, Whole, Coloured, Fields...>();
    } else if (grid.is_left(last_of_full_rank<Fields...>())) {
      return in_order<Rank, Kokkos::LayoutLeft, Whole, Coloured, Fields...>();
    } else {
      return in_order<Rank, Kokkos::LayoutRight, Whole, Coloured, Fields...>();
    }
  }
};

}  // namespace rafter::detail
