#pragma once

#include <algorithm>

#include "rafter/benchmarks/engine/kernel.hpp"

// Names a mistake in a kernel struct, before a traversal would bury it in templates.
namespace rafter::detail {

constexpr bool is_plain_name(std::string_view name) {
  constexpr std::string_view allowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
  return !name.empty() && name.find_first_not_of(allowed) == std::string_view::npos;
}

template <kernel K>
struct checking_point {
  using value = pack<double>;
  value field[max_kernel_fields];
  value sum;

  template <int Field, int DX, int DY, int DZ>
  RAFTER_INLINE value read() const {
    constexpr int distance = std::max({DX, -DX, DY, -DY, DZ, -DZ});
    static_assert(Field >= 0 && Field < read_count<K>,
                  "get takes an input or an updated field; those are numbered first");
    static_assert(distance <= radius_of<K>, "an offset is beyond info.radius");
    static_assert(DZ == 0 || K::info.rank == 3, "a third offset needs info.rank = 3");
    static_assert(distance == 0 || Field < input_count<K>,
                  "an updated field can be read only at the point itself");
    return 0;
  }
};

template <class K>
constexpr bool declares_itself() {
  static_assert(kernel<K>, "a kernel needs 'static constexpr rafter::kernel_info info{...};'");
  if constexpr (kernel<K>) {
    constexpr bool applies = requires(checking_point<K>& p) { K::apply(p); };
    static_assert(
        applies,
        "a kernel needs 'template <class Point> KOKKOS_FUNCTION static void apply(Point& p)'");
    static_assert(is_plain_name(K::info.name), "info.name is needed, in letters, digits, _ and -");
    static_assert(K::info.rank != 0 || K::info.radius == 0, "a stencil needs info.rank = 2 or 3");
    static_assert(K::info.writes() > 0 || K::info.sum,
                  "a kernel needs an output, an updated field or a sum");
    return applies;
  }
  return false;
}

}  // namespace rafter::detail

namespace rafter {

template <int Field, kernel K>
RAFTER_INLINE void set(detail::checking_point<K>& /*p*/, const pack<double>& /*value*/) {
  static_assert(Field >= input_count<K> && Field < field_count<K>,
                "set takes an updated field or an output; those are numbered after the inputs");
}

namespace detail {

// So that a point function finds these without `rafter::`, whichever point it is given.
using rafter::add_to_sum;
using rafter::get;
using rafter::set;

template <kernel K>
void check_point_function() {
  checking_point<K> point{};
  K::apply(point);
}

}  // namespace detail
}  // namespace rafter
