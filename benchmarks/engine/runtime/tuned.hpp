#pragma once

#include "rafter/benchmarks/engine/cpu/box.hpp"
#include "rafter/benchmarks/engine/cpu/columns.hpp"
#include "rafter/benchmarks/engine/cpu/stencil.hpp"
#include "rafter/benchmarks/engine/cpu/temporal.hpp"
#include "rafter/benchmarks/engine/gpu/box.hpp"
#include "rafter/benchmarks/engine/gpu/columns.hpp"
#include "rafter/benchmarks/engine/gpu/stencil.hpp"
#include "rafter/benchmarks/engine/gpu/temporal.hpp"
#include "rafter/benchmarks/engine/runtime/variants.hpp"

namespace rafter {

// Which tuned traversal a kernel gets on a layout, whether it is measured or launched.

template <class Target, kernel K, layout Layout, class T = typename Layout::value_type,
          bool Left = detail::is_left<typename Layout::order>>
using blocked_stencil =
    std::conditional_t<Target::teams,
                       team_stencil<typename Target::space, K, T, Left, storage_of<Layout>>,
                       cpu_blocked<typename Target::space, K, T, Left, storage_of<Layout>>>;

template <class Target, kernel K, layout Layout, class T = typename Layout::value_type,
          bool Left = detail::is_left<typename Layout::order>>
using temporal_stencil =
    std::conditional_t<Target::teams, team_temporal<typename Target::space, K, T, Left>,
                       cpu_temporal<typename Target::space, K, T, Left, storage_of<Layout>>>;

template <class Target, kernel K, layout Layout, class T = typename Layout::value_type,
          bool Left = detail::is_left<typename Layout::order>>
using tuned_columns =
    std::conditional_t<Target::teams,
                       team_columns<typename Target::space, K, T, Left, storage_of<Layout>>,
                       cpu_columns<typename Target::space, K, T, Left, storage_of<Layout>>>;

template <class Target, kernel K, class Fields, bool Left, bool Coloured, bool Tuned>
using box_traversal =
    std::conditional_t<Target::teams,
                       gpu_box<typename Target::space, K, Fields, Left, Coloured, Tuned>,
                       cpu_box<typename Target::space, K, Fields, Left, Coloured, Tuned>>;

/// On the fields that the kernel declares. A kernel with colours is measured on one of them.
template <class Target, kernel K, layout Layout, bool Tuned,
          bool Left = detail::is_left<typename Layout::order>>
using measured_box = box_traversal<
    Target, K,
    decltype(detail::measured_fields<K, typename Layout::value_type, Left, storage_of<Layout>>()),
    Left, (K::info.colours > 1), Tuned>;

namespace detail {

template <class Target, kernel K, layout Layout, bool InBox>
constexpr auto choose_tuned() {
  if constexpr (InBox) {
    return std::type_identity<measured_box<Target, K, Layout, true>>();
  } else if constexpr (K::info.column) {
    return std::type_identity<tuned_columns<Target, K, Layout>>();
  } else if constexpr (K::info.rank == 0) {
    return std::type_identity<
        tuned_pointwise<Target, K, typename Layout::value_type, pointwise_storage::any>>();
  } else {
    return std::type_identity<blocked_stencil<Target, K, Layout>>();
  }
}

}  // namespace detail

/// For one step at a time.
template <class Target, kernel K, layout Layout, bool InBox = measured_in_box<K>>
using tuned_traversal = typename decltype(detail::choose_tuned<Target, K, Layout, InBox>())::type;

/// A GPU's shared memory holds the rows of several steps, but not their planes.
template <class Target, kernel K, layout Layout, bool InBox = measured_in_box<K>>
inline constexpr bool suits_temporal =
    !InBox && K::info.steps > 1 && K::info.rank > 1 && K::info.updated == 0 &&
    !K::info.horizontal && !K::info.column &&
    (Target::teams ? K::info.rank == 2 && K::info.edge == edge_rule::clamp
                   : K::info.edge != edge_rule::periodic) &&
    evenly_spaced<Layout>;

}  // namespace rafter
