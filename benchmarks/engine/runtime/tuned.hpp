#pragma once

#include "rafter/benchmarks/engine/cpu/columns.hpp"
#include "rafter/benchmarks/engine/cpu/stencil.hpp"
#include "rafter/benchmarks/engine/cpu/temporal.hpp"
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
                       cpu_stencil<typename Target::space, K, T, Left, storage_of<Layout>>>;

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

/// For one step at a time, with the outputs in a layout of their own.
template <class Target, kernel K, layout Layout>
using tuned_traversal =
    std::conditional_t<K::info.column, tuned_columns<Target, K, Layout>,
                       std::conditional_t<K::info.rank == 0,
                                          tuned_pointwise<Target, K, typename Layout::value_type,
                                                          pointwise_storage::any>,
                                          blocked_stencil<Target, K, Layout>>>;

/// A GPU's shared memory holds the rows of several steps, but not their planes.
template <class Target, kernel K, layout Layout>
inline constexpr bool suits_temporal =
    K::info.steps > 1 && K::info.rank > 1 && K::info.updated == 0 && !K::info.horizontal &&
    !K::info.column &&
    (Target::teams ? K::info.rank == 2 && K::info.edge == edge_rule::clamp
                   : K::info.edge != edge_rule::periodic) &&
    evenly_spaced<Layout>;

}  // namespace rafter
