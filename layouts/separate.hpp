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
    owners_ = owner_list(Kokkos::view_alloc(label, Kokkos::SequentialHostInit), fields);
    for (int f = 0; f < fields; ++f) {
      owners_(f) = detail::on_huge_pages(owner(detail::uninitialised(label + std::to_string(f)),
                                               detail::product(extents) + 4096 / sizeof(T)));
      const auto start = reinterpret_cast<std::uintptr_t>(owners_(f).data());
      data_[f] = owners_(f).data() + (detail::next_stagger() - start) % 4096 / sizeof(T);
    }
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
  view_type view(int field) const {
    auto plain = detail::make_view<view_type>(data_[field], extents_);
    if constexpr (requires { plain.data_handle().has_record(); }) {
      // It shares the allocation, which starts a little before it.
      using handle = typename view_type::data_handle_type;
      if (owners_.is_allocated())
        return view_type(handle(owners_(field).data_handle(), data_[field]), plain.mapping());
    }
    return plain;
  }

 private:
  using owner = Kokkos::View<T*, Space>;
  using owner_list = Kokkos::View<owner*, Kokkos::HostSpace>;

  static int checked(int fields) {
    if (fields > max_fields) throw std::length_error("rafter::separate holds at most 64 fields");
    return fields;
  }

  owner_list owners_;
  Kokkos::Array<T*, max_fields> data_{};
  coordinates<Rank> extents_;
  int fields_;
};

}  // namespace rafter
