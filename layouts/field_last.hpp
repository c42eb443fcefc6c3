#pragma once

#include "rafter/layouts/one_view.hpp"

namespace rafter {

/// One view (v, i, j, h, f): SoA with LayoutLeft, AoS with LayoutRight.
template <class T, int Rank, class Order = Kokkos::LayoutLeft, class Space = detail::default_memory,
          class... Traits>
struct field_last : detail::one_view<Rank, T, Rank, Order, Space, Traits...> {
  static constexpr std::string_view name = "field_last";
  using detail::one_view<Rank, T, Rank, Order, Space, Traits...>::one_view;
};

}  // namespace rafter
