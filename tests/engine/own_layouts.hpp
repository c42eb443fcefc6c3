#pragma once

#include "rafter/layouts/copy.hpp"

// Layouts that nothing else in rafter knows of.
namespace rafter::testing {

/// `Runs::map(row, points, fields)` says where the elements lie.
template <class Runs, class T, int Rank, class Order, class Space>
class mapped {
 public:
  using value_type = T;
  using order = Order;
  using memory_space = typename Space::memory_space;
  static constexpr int rank = Rank;
  /// A built-in layout's, which must not mislead.
  static constexpr std::string_view name = "separate";

  static constexpr field_map map(const coordinates<Rank>& extents, int fields) {
    return Runs::map(extents[detail::is_left<Order> ? 0 : Rank - 1], detail::product(extents),
                     fields);
  }

  mapped(const std::string& label, const coordinates<Rank>& extents, int fields)
      : view_(label, map(extents, fields).span),
        map_(map(extents, fields)),
        extents_(extents),
        fields_(fields) {}
  mapped(T* const* allocations, const coordinates<Rank>& extents, int fields)
      : view_(allocations[0], map(extents, fields).span),
        map_(map(extents, fields)),
        extents_(extents),
        fields_(fields) {}

  KOKKOS_FUNCTION T& operator()(const coordinates<Rank>& at, int field) const {
    return linear(detail::point_at<Order>(at, extents_), field);
  }
  KOKKOS_FUNCTION T& linear(std::int64_t point, int field) const {
    return view_(map_.offset(point, field));
  }
  KOKKOS_FUNCTION const coordinates<Rank>& extents() const { return extents_; }
  KOKKOS_FUNCTION int fields() const { return fields_; }
  T* data(int /*allocation*/) const { return view_.data(); }

 private:
  Kokkos::View<T*, Space> view_;
  field_map map_;
  coordinates<Rank> extents_;
  int fields_;
};

/// SoA with three idle elements after each row.
struct padded_rows {
  static constexpr field_map map(std::int64_t row, std::int64_t points, int fields) {
    const std::int64_t step = points / row * (row + 3);
    return {row, row + 3, step, step * fields, 1};
  }
};

/// AoSoA of any width, with `Idle` unused fields. A width of 1 is AoS.
template <std::int64_t Width, int Idle = 0>
struct blocks_of {
  static constexpr field_map map(std::int64_t /*row*/, std::int64_t points, int fields) {
    const std::int64_t stride = Width * (fields + Idle);
    return {Width, stride, Width, (points + Width - 1) / Width * stride, 1};
  }
};

}  // namespace rafter::testing
