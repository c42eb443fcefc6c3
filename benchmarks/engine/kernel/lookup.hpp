#pragma once

#include <map>
#include <mutex>

#include "rafter/benchmarks/engine/kernel/pack.hpp"

namespace rafter {
namespace detail {

/// rafter counts and verifies a kernel on the host, even if its tables are on a GPU. `refresh`
/// copies the view again, and is for the one thread that does so before the others start.
template <class View>
[[gnu::noinline]] const auto* host_copy_of(const View& table, bool refresh) {
  using element = typename View::non_const_value_type;
  static std::mutex mutex;
  static std::map<const void*, std::vector<element>> copies;
  const std::lock_guard lock(mutex);
  auto& copy = copies[table.data()];
  if (refresh) {
    copy.resize(table.span());
    Kokkos::deep_copy(
        Kokkos::View<element*, Kokkos::HostSpace>(copy.data(), copy.size()),
        Kokkos::View<const element*, typename View::memory_space>(table.data(), copy.size()));
  }
  return copy.data();
}

template <class View>
RAFTER_INLINE const typename View::value_type* elements_of(const View& table,
                                                           [[maybe_unused]] bool refresh = false) {
#ifndef RAFTER_DEVICE_PASS
  if constexpr (!Kokkos::SpaceAccessibility<Kokkos::HostSpace,
                                            typename View::memory_space>::accessible)
    return host_copy_of(table, refresh);
#endif
  return table.data();
}

}  // namespace detail

/// Element `index` of a rank-1 view. A fraction is dropped, and an index outside the view gives its
/// nearest element: the traversals also compute lanes that they discard.
template <class View, class T, int N>
RAFTER_INLINE pack<T, N> lookup(const View& table, const pack<T, N>& index) {
  static_assert(Kokkos::is_view_v<View> && View::rank == 1, "lookup takes a Kokkos view of rank 1");
  const auto last = static_cast<std::int64_t>(table.extent(0)) - 1;
  const auto step = static_cast<std::int64_t>(table.stride(0));
  if constexpr (std::is_class_v<T>) {
    pack<T, N> result;
    result.part[0] = index.part[0].look_up(table, step, last);
    return result;
  } else if constexpr (N == 1) {
    // Tests of an integer cost half as much, and the compiler drops its conversions.
    const auto at = static_cast<std::int64_t>(index.lane(0));
    return detail::elements_of(table)[(at < 0 ? 0 : at < last ? at : last) * step];
  } else {
    const auto* data = detail::elements_of(table);
    // NaN becomes 0 too. A float may round the last index up.
    auto at = converted<std::int64_t>(min(select(index > 0, index, 0), last));
    return pack<T, N>::of_lanes([&](int l) {
      return data[(sizeof(T) == 4 ? std::min(at.lane(l), last) : at.lane(l)) * step];
    });
  }
}

}  // namespace rafter
