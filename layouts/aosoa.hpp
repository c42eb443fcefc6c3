#pragma once

#include "rafter/layouts/layout.hpp"

namespace rafter {

/// Points in an AoSoA block: a cache line of floats on a CPU, a warp or wavefront on a GPU.
template <class Space>
inline constexpr std::int64_t aosoa_width = 16;
#ifdef KOKKOS_ENABLE_CUDA
template <>
inline constexpr std::int64_t aosoa_width<Kokkos::CudaSpace> = 32;
#endif
#ifdef KOKKOS_ENABLE_HIP
template <>
inline constexpr std::int64_t aosoa_width<Kokkos::HIPSpace> = 64;
#endif

/// Blocks of a few points, field by field. `Order` decides which points are neighbours.
template <class T, int Rank, class Order = Kokkos::LayoutLeft, class Space = detail::default_memory,
          class... Traits>
class aosoa {
 public:
  using value_type = T;
  using order = Order;
  static constexpr int rank = Rank;
  static constexpr std::string_view name = "aosoa";
  static constexpr std::int64_t width = aosoa_width<typename Space::memory_space>;
  /// (block, field, lane)
  using view_type = Kokkos::View<T** [width], Kokkos::LayoutRight, Space, Traits...>;

  static constexpr field_map map(const coordinates<Rank>& extents, int fields) {
    return {width, width * fields, width, blocks(extents) * width * fields, 1};
  }

  aosoa(const std::string& label, const coordinates<Rank>& extents, int fields)
      : view_(detail::uninitialised(label), blocks(extents), fields), extents_(extents) {}

  aosoa(T* const* allocations, const coordinates<Rank>& extents, int fields)
      : view_(allocations[0], blocks(extents), fields), extents_(extents) {}

  KOKKOS_FORCEINLINE_FUNCTION T& operator()(const coordinates<Rank>& at, int field) const {
    std::int64_t point = 0;
    for (int d = 0; d < Rank; ++d) {
      const int axis = detail::is_left<Order> ? Rank - 1 - d : d;
      point = point * extents_[axis] + at[axis];
    }
    return linear(point, field);
  }

  KOKKOS_FORCEINLINE_FUNCTION T& linear(std::int64_t point, int field) const {
    // Unsigned, so that the division is a shift.
    const auto p = static_cast<std::uint64_t>(point);
    return view_(p / width, field, p % width);
  }

  const view_type& view() const { return view_; }

 private:
  static constexpr std::int64_t blocks(const coordinates<Rank>& extents) {
    return (detail::product(extents) + width - 1) / width;
  }

  view_type view_;
  coordinates<Rank> extents_;
};

}  // namespace rafter
