#pragma once

#include "rafter/layouts/copy.hpp"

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

/// Blocks of `Width` points, field by field. `Order` decides which points are neighbours.
template <std::int64_t Width, class T, int Rank, class Order = Kokkos::LayoutLeft,
          class Space = detail::default_memory, class... Traits>
class aosoa_of {
  static_assert(Width > 1 && (Width & (Width - 1)) == 0,
                "AoSoA's width must be a power of two, from 2 up");

 public:
  using value_type = T;
  using order = Order;
  using memory_space = typename Space::memory_space;
  static constexpr int rank = Rank;
  static constexpr std::string_view name = "aosoa";
  static constexpr std::int64_t width = Width;
  /// (block, field, lane)
  using view_type = Kokkos::View<T** [width], Kokkos::LayoutRight, Space, Traits...>;

  static constexpr field_map map(const coordinates<Rank>& extents, int fields) {
    return {width, width * fields, width, blocks(extents) * width * fields, 1};
  }

  aosoa_of(const std::string& label, const coordinates<Rank>& extents, int fields)
      : view_(detail::on_huge_pages(
            view_type(detail::uninitialised(label), blocks(extents), fields))),
        extents_(extents),
        fields_(fields) {}

  aosoa_of(T* const* allocations, const coordinates<Rank>& extents, int fields)
      : view_(allocations[0], blocks(extents), fields), extents_(extents), fields_(fields) {}

  KOKKOS_FORCEINLINE_FUNCTION T& operator()(const coordinates<Rank>& at, int field) const {
    return linear(detail::point_at<Order>(at, extents_), field);
  }

  KOKKOS_FORCEINLINE_FUNCTION T& linear(std::int64_t point, int field) const {
    // Unsigned, so that the division is a shift.
    const auto p = static_cast<std::uint64_t>(point);
    return view_(p / width, field, p % width);
  }

  KOKKOS_INLINE_FUNCTION const coordinates<Rank>& extents() const { return extents_; }
  KOKKOS_INLINE_FUNCTION int fields() const { return fields_; }
  T* data(int /*allocation*/) const { return view_.data(); }
  const view_type& view() const { return view_; }

 private:
  static constexpr std::int64_t blocks(const coordinates<Rank>& extents) {
    return (detail::product(extents) + width - 1) / width;
  }

  view_type view_;
  coordinates<Rank> extents_;
  int fields_;
};

/// With the width that suits the memory space.
template <class T, int Rank, class Order = Kokkos::LayoutLeft, class Space = detail::default_memory,
          class... Traits>
struct aosoa
    : aosoa_of<aosoa_width<typename Space::memory_space>, T, Rank, Order, Space, Traits...> {
  using aosoa_of<aosoa_width<typename Space::memory_space>, T, Rank, Order, Space,
                 Traits...>::aosoa_of;
};

}  // namespace rafter
