#pragma once

#include "rafter/benchmarks/engine/families.hpp"

// Sums of a spectral-element grid's fields.
namespace rafter::fields {

template <int Count>
struct sum_of {
  static constexpr kernel_info info{.name = Count == 1   ? "copy"
                                            : Count == 3 ? "add3"
                                                         : "add8",
                                    .inputs = Count,
                                    .outputs = 1,
                                    .flops = Count - 1};

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<Count>(p, total(p, std::make_integer_sequence<int, Count>()));
  }

  template <class Point, int... Field>
  RAFTER_INLINE static auto total(const Point& p, std::integer_sequence<int, Field...> /*fields*/) {
    return (... + get<Field>(p));
  }

  static double reference(const neighbours& at) {
    double y = 0;
    for (int f = 0; f < Count; ++f) y += at(f);
    return y;
  }
};

template <class Target, class T>
void add_all(catalogue& to) {
  add_fields<sum_of<1>, T, Target>(to, "fields");
  add_fields<sum_of<3>, T, Target>(to, "fields");
  add_fields<sum_of<8>, T, Target>(to, "fields");
}

}  // namespace rafter::fields
