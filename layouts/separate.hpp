#pragma once

#include <stdexcept>

#include "rafter/layouts/layout.hpp"

namespace rafter {

/// One view a field: SoA in either order.
template <class T, int Rank, class Order = Kokkos::LayoutLeft, class Space = detail::default_memory,
          class... Traits>
class separate {
 public:
  using value_type = T;
  using order = Order;
  using view_type = detail::grid_view<T, Rank, Order, Space, Traits...>;
  static constexpr int rank = Rank;
  static constexpr std::string_view name = "separate";
  /// The views travel to a GPU as kernel arguments, which are limited in size.
  static constexpr int max_fields = 16;

  static constexpr field_map map(const coordinates<Rank>& extents, int fields) {
    const auto points = detail::product(extents);
    return {points, points, 0, points, fields};
  }

  separate(const std::string& label, const coordinates<Rank>& extents, int fields) {
    for (int f = 0; f < checked(fields); ++f) {
      const auto properties = detail::uninitialised(label + std::to_string(f));
      views_[f] = detail::make_view<view_type>(properties, extents);
    }
  }

  separate(T* const* allocations, const coordinates<Rank>& extents, int fields) {
    for (int f = 0; f < checked(fields); ++f) {
      views_[f] = detail::make_view<view_type>(allocations[f], extents);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION T& operator()(const coordinates<Rank>& at, int field) const {
    return detail::element(views_[field], at);
  }

  KOKKOS_FORCEINLINE_FUNCTION T& linear(std::int64_t point, int field) const {
    return views_[field].data()[point];
  }

  const view_type& view(int field) const { return views_[field]; }

 private:
  static int checked(int fields) {
    if (fields > max_fields) throw std::length_error("rafter::separate holds at most 16 fields");
    return fields;
  }

  Kokkos::Array<view_type, max_fields> views_;
};

}  // namespace rafter
