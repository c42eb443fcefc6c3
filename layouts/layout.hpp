#pragma once

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

#include <Kokkos_Core.hpp>
#include <atomic>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace rafter {

/// The coordinates of a point, or the extents of a grid.
template <int Rank>
using coordinates = Kokkos::Array<std::int64_t, Rank>;

/// A layout's offsets at run time. Every layout stores a field as equally spaced runs of points.
struct field_map {
  std::int64_t run;     ///< Points of one field that lie side by side.
  std::int64_t stride;  ///< Elements from one run of a field to its next.
  std::int64_t step;    ///< Elements from one field to the next within an allocation.
  std::int64_t span;    ///< Elements in an allocation.
  int allocations;      ///< 1, or one for each field.

  /// `point` counts through the grid in the layout's order.
  KOKKOS_FORCEINLINE_FUNCTION constexpr std::int64_t offset(std::int64_t point, int field) const {
    return point / run * stride + point % run + field * step;
  }
};

/// Several fields on one grid. Copies share their data, as Kokkos views do. Every layout takes the
/// element type, the grid's rank, and then its views' order, memory space and memory traits.
///
/// - `L::map(extents, fields)` is constexpr. The traversals are chosen from it alone.
/// - `L(label, extents, fields)` allocates without initialising.
/// - `L(allocations, extents, fields)` wraps memory of the sizes that `L::map` gives.
/// - `x({i, j, k}, f)` is field f at a point, and `x.linear(p, f)` at the p-th point in order.
/// - `x.extents()` and `x.fields()` are what it was made with, and `x.data(a)` is allocation a.
template <class L>
concept layout = requires(const L x, coordinates<L::rank> at, typename L::value_type* const* data) {
  { L::name } -> std::convertible_to<std::string_view>;
  { L::map(at, 1) } -> std::same_as<field_map>;
  L(std::string(), at, 1);
  L(data, at, 1);
  typename L::order;
  typename L::memory_space;
  { x.extents() } -> std::convertible_to<coordinates<L::rank>>;
  { x.fields() } -> std::same_as<int>;
  { x.data(0) } -> std::same_as<typename L::value_type*>;
  { x(at, 0) } -> std::same_as<typename L::value_type&>;
  { x.linear(std::int64_t{}, 0) } -> std::same_as<typename L::value_type&>;
};

namespace detail {

using default_memory = Kokkos::DefaultExecutionSpace::memory_space;

template <class Order>
inline constexpr bool is_left = std::same_as<Order, Kokkos::LayoutLeft>;

template <class T, int Rank>
struct dynamic_array {
  using type = typename dynamic_array<T*, Rank - 1>::type;
};
template <class T>
struct dynamic_array<T, 0> {
  using type = T;
};

template <class T, int Rank, class Order, class Space, class... Traits>
using grid_view = Kokkos::View<typename dynamic_array<T, Rank>::type, Order, Space, Traits...>;

inline auto uninitialised(const std::string& label) {
  return Kokkos::view_alloc(Kokkos::WithoutInitializing, label);
}

/// Stencils touch many pages at once, and would otherwise wait for the TLB.
template <class Memory>
void ask_for_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  const std::size_t to_page = -reinterpret_cast<std::uintptr_t>(data) % 4096;
  if (std::is_same_v<typename Memory::memory_space, Kokkos::HostSpace> && bytes > to_page)
    madvise(static_cast<char*>(data) + to_page, bytes - to_page, MADV_HUGEPAGE);
#endif
}

template <class View>
View on_huge_pages(View view) {
  ask_for_huge_pages<View>(view.data(), view.span() * sizeof(typename View::value_type));
  return view;
}

/// Arrays that start this much further into a page do not compete for cache sets.
inline constexpr std::int64_t stagger_bytes = 1280;

/// Where in a page the next array starts.
inline std::uintptr_t next_stagger() {
  static std::atomic<std::uintptr_t> made = 0;
  return made++ * stagger_bytes % 4096;
}

/// The place of a point in a grid's order.
template <class Order, std::size_t Rank>
KOKKOS_FORCEINLINE_FUNCTION std::int64_t point_at(
    const Kokkos::Array<std::int64_t, Rank>& at, const Kokkos::Array<std::int64_t, Rank>& extents) {
  std::int64_t point = 0;
  for (std::size_t d = 0; d < Rank; ++d) {
    const std::size_t axis = is_left<Order> ? Rank - 1 - d : d;
    point = point * extents[axis] + at[axis];
  }
  return point;
}

/// `source` is a pointer to wrap, or allocation properties.
template <class View, class Source, std::size_t Rank>
View make_view(const Source& source, const Kokkos::Array<std::int64_t, Rank>& extents) {
  return [&]<std::size_t... D>(std::index_sequence<D...>) {
    return View(source, static_cast<std::size_t>(extents[D])...);
  }(std::make_index_sequence<Rank>());
}

template <class View, std::size_t... D>
KOKKOS_FORCEINLINE_FUNCTION auto& element(const View& view, const coordinates<sizeof...(D)>& at,
                                          std::index_sequence<D...> /*axes*/) {
  return view(at[D]...);
}

template <class View, std::size_t Rank>
KOKKOS_FORCEINLINE_FUNCTION auto& element(const View& view,
                                          const Kokkos::Array<std::int64_t, Rank>& at) {
  return element(view, at, std::make_index_sequence<Rank>());
}

template <std::size_t Rank>
constexpr std::int64_t product(const Kokkos::Array<std::int64_t, Rank>& extents, int first = 0,
                               int last = Rank) {
  std::int64_t result = 1;
  for (int d = first; d < last; ++d) result *= extents[d];
  return result;
}

}  // namespace detail
}  // namespace rafter
