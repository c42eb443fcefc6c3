#pragma once

#include <stdexcept>

#include "rafter/layouts/copy.hpp"

namespace rafter {

/// One array a field: SoA in either order.
template <class T, int Rank, class Order = Kokkos::LayoutLeft, class Space = detail::default_memory,
          class... Traits>
class separate {
 public:
  using value_type = T;
  using order = Order;
  using memory_space = typename Space::memory_space;
  using view_type = detail::grid_view<T, Rank, Order, Space, Traits...>;
  static constexpr int rank = Rank;
  static constexpr std::string_view name = "separate";
  /// The pointers travel to a GPU as kernel arguments, which are limited in size.
  static constexpr int max_fields = 64;

  static constexpr field_map map(const coordinates<Rank>& extents, int fields) {
    const auto points = detail::product(extents);
    return {points, points, 0, points, fields};
  }

  separate(const std::string& label, const coordinates<Rank>& extents, int fields)
      : extents_(extents), fields_(checked(fields)) {
    constexpr std::int64_t bytes = sizeof(T);
    const std::int64_t pitch = ((detail::product(extents) * bytes + 4095) / 4096 * 4096 +
                                detail::stagger_bytes + bytes - 1) /
                               bytes;
    owner_ = detail::on_huge_pages(
        owner_type(detail::uninitialised(label), pitch * fields + 4096 / bytes));
    const std::int64_t first = detail::next_stagger(fields) / bytes;
    for (int f = 0; f < fields; ++f) data_[f] = owner_.data() + first + f * pitch;
  }

  separate(T* const* allocations, const coordinates<Rank>& extents, int fields)
      : extents_(extents), fields_(checked(fields)) {
    for (int f = 0; f < fields; ++f) data_[f] = allocations[f];
  }

  KOKKOS_FORCEINLINE_FUNCTION T& operator()(const coordinates<Rank>& at, int field) const {
    return linear(detail::point_at<Order>(at, extents_), field);
  }

  KOKKOS_FORCEINLINE_FUNCTION T& linear(std::int64_t point, int field) const {
    return data_[field][point];
  }

  KOKKOS_INLINE_FUNCTION const coordinates<Rank>& extents() const { return extents_; }
  KOKKOS_INLINE_FUNCTION int fields() const { return fields_; }
  T* data(int field) const { return data_[field]; }
  /// It lasts as long as any copy of the layout does.
  view_type view(int field) const { return detail::make_view<view_type>(data_[field], extents_); }

 private:
  using owner_type = Kokkos::View<T*, Space, Traits...>;

  static int checked(int fields) {
    if (fields > max_fields) throw std::length_error("rafter::separate holds at most 64 fields");
    return fields;
  }

  owner_type owner_;
  Kokkos::Array<T*, max_fields> data_{};
  coordinates<Rank> extents_;
  int fields_;
};

}  // namespace rafter
