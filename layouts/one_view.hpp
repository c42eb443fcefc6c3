#pragma once

#include "rafter/layouts/copy.hpp"

namespace rafter::detail {

/// All fields in one view, with the field as its dimension number `Axis`.
template <int Axis, class T, int Rank, class Order, class Space, class... Traits>
class one_view {
 public:
  using value_type = T;
  using order = Order;
  using memory_space = typename Space::memory_space;
  using view_type = grid_view<T, Rank + 1, Order, Space, Traits...>;
  static constexpr int rank = Rank;

  static constexpr field_map map(const coordinates<Rank>& extents, int fields) {
    const auto run = is_left<Order> ? product(extents, 0, Axis) : product(extents, Axis, Rank);
    return {run, run * fields, run, product(extents) * fields, 1};
  }

  one_view(const std::string& label, const coordinates<Rank>& extents, int fields)
      : view_(
            on_huge_pages(make_view<view_type>(uninitialised(label), with_field(extents, fields)))),
        map_(map(extents, fields)),
        extents_(extents),
        fields_(fields) {}

  one_view(T* const* allocations, const coordinates<Rank>& extents, int fields)
      : view_(make_view<view_type>(allocations[0], with_field(extents, fields))),
        map_(map(extents, fields)),
        extents_(extents),
        fields_(fields) {}

  KOKKOS_FORCEINLINE_FUNCTION T& operator()(const coordinates<Rank>& at, int field) const {
    return element(view_, with_field(at, field));
  }

  KOKKOS_FORCEINLINE_FUNCTION T& linear(std::int64_t point, int field) const {
    if constexpr (Axis == (is_left<Order> ? Rank : 0)) {
      return view_.data()[point + field * map_.step];
    } else if constexpr (Axis == (is_left<Order> ? 0 : Rank)) {
      return view_.data()[point * map_.stride + field];
    } else {
      return view_.data()[map_.offset(point, field)];
    }
  }

  KOKKOS_INLINE_FUNCTION const coordinates<Rank>& extents() const { return extents_; }
  KOKKOS_INLINE_FUNCTION int fields() const { return fields_; }
  T* data(int /*allocation*/) const { return view_.data(); }
  const view_type& view() const { return view_; }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static coordinates<Rank + 1> with_field(const coordinates<Rank>& at,
                                                                      int field) {
    coordinates<Rank + 1> index{};
    for (int d = 0; d < Rank; ++d) index[d < Axis ? d : d + 1] = at[d];
    index[Axis] = field;
    return index;
  }

  view_type view_;
  field_map map_;
  coordinates<Rank> extents_;
  int fields_;
};

}  // namespace rafter::detail
