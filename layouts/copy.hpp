#pragma once

#include <stdexcept>

#include "rafter/layouts/layout.hpp"

namespace rafter {

namespace detail {

/// The same layout in another memory.
template <class Layout, class Memory>
struct moved_to;

template <template <class, int, class, class, class...> class Layout, class T, int Rank,
          class Order, class Space, class... Traits, class Memory>
struct moved_to<Layout<T, Rank, Order, Space, Traits...>, Memory> {
  using type = Layout<T, Rank, Order, Memory>;
};

template <class A, class B>
bool same_extents(const A& a, const B& b) {
  bool same = true;
  for (int d = 0; d < A::rank; ++d) same = same && a.extents()[d] == b.extents()[d];
  return same;
}

template <class To, class From>
struct convert_point {
  To to;
  From from;

  KOKKOS_FUNCTION void operator()(std::int64_t point) const {
    coordinates<To::rank> at{};
    for (int d = 0; d < To::rank; ++d) {
      const int axis = is_left<typename To::order> ? d : To::rank - 1 - d;
      at[axis] = point % to.extents()[axis];
      point /= to.extents()[axis];
    }
    for (int f = 0; f < to.fields(); ++f)
      to(at, f) = static_cast<typename To::value_type>(from(at, f));
  }
};

}  // namespace detail

/// A new, uninitialised layout like `x`, in host memory.
template <layout Layout>
auto create_mirror(const Layout& x) {
  return
      typename detail::moved_to<Layout, Kokkos::HostSpace>::type("mirror", x.extents(), x.fields());
}

/// Copies between any two layouts, orders, types and memories, and waits for the copy. Throws
/// std::invalid_argument if their extents or fields differ.
template <layout To, layout From>
void deep_copy(const To& to, const From& from) {
  static_assert(To::rank == From::rank, "rafter::deep_copy takes two layouts of one rank");
  if (!detail::same_extents(to, from) || to.fields() != from.fields())
    throw std::invalid_argument("rafter::deep_copy: the extents or the numbers of fields differ");
  using memory = typename To::memory_space;
  using space = typename memory::execution_space;
  Kokkos::fence("rafter::deep_copy");
  if constexpr (Kokkos::SpaceAccessibility<space, typename From::memory_space>::accessible) {
    Kokkos::parallel_for("rafter::deep_copy",
                         Kokkos::RangePolicy<space, Kokkos::IndexType<std::int64_t>>(
                             0, detail::product(to.extents())),
                         detail::convert_point<To, From>{to, from});
    Kokkos::fence("rafter::deep_copy");
  } else {
    using T = typename From::value_type;
    const typename detail::moved_to<From, memory>::type near("rafter::deep_copy", from.extents(),
                                                             from.fields());
    const field_map map = From::map(from.extents(), from.fields());
    for (int a = 0; a < map.allocations; ++a) {
      Kokkos::deep_copy(Kokkos::View<T*, memory>(near.data(a), map.span),
                        Kokkos::View<T*, typename From::memory_space>(from.data(a), map.span));
    }
    rafter::deep_copy(to, near);
  }
}

}  // namespace rafter
