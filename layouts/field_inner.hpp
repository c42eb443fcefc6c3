#pragma once

#include "rafter/layouts/one_view.hpp"

namespace rafter {

/// One view (v, i, j, f, h): SoA within each element h with LayoutLeft, and fields in rows of H
/// with LayoutRight.
template <class T, int Rank, class Order = Kokkos::LayoutLeft, class Space = detail::default_memory,
          class... Traits>
struct field_inner : detail::one_view<Rank - 1, T, Rank, Order, Space, Traits...> {
  static constexpr std::string_view name = "field_inner";
  using detail::one_view<Rank - 1, T, Rank, Order, Space, Traits...>::one_view;
};

}  // namespace rafter
