#pragma once

#include "rafter/benchmarks/engine/plain/column_loop.hpp"
#include "rafter/benchmarks/engine/plain/loops.hpp"
#include "rafter/benchmarks/engine/plain/run_loop.hpp"
#include "rafter/benchmarks/engine/plain/stencil_mdrange.hpp"
#include "rafter/benchmarks/engine/plain/stencil_rows.hpp"

namespace rafter {

/// The plain Kokkos loop that a kernel gets on a layout. scripts/bench-peers holds it to loops that
/// are written by hand.
template <class Space, kernel K, layout Layout, layout Output = Layout,
          class T = typename Layout::value_type,
          bool Left = detail::is_left<typename Layout::order>, storage_class S = storage_of<Layout>>
using plain_traversal = std::conditional_t<
    K::info.column, column_loop<Space, K, T, Left, S>,
    std::conditional_t<
        K::info.rank == 0,
        std::conditional_t<is_device<Space>,
                           pointwise_loop<Space, K, Layout, indexing::linear, Output>,
                           run_loop<Space, K, T>>,
        std::conditional_t<is_device<Space>, stencil_mdrange<Space, K, T, Left, S>,
                           stencil_rows<Space, K, T, Left, S>>>>;

}  // namespace rafter
