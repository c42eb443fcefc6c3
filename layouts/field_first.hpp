#pragma once

#include "rafter/layouts/one_view.hpp"

namespace rafter {

/// One view (f, v, i, j, h): AoS with LayoutLeft, SoA with LayoutRight.
template <class T, int Rank, class Order = Kokkos::LayoutLeft, class Space = detail::default_memory,
          class... Traits>
struct field_first : detail::one_view<0, T, Rank, Order, Space, Traits...> {
  static constexpr std::string_view name = "field_first";
  using detail::one_view<0, T, Rank, Order, Space, Traits...>::one_view;
};

}  // namespace rafter
