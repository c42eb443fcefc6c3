#pragma once

#include "rafter/benchmarks/engine/runtime/families.hpp"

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

/// As in ClimaCore's benchmark, the output is an array of its own.
template <class Target, class T, int Count>
kernel_wording& add_sum(catalogue& to) {
  return detail::family_builder<Target, sum_of<Count>, T>(to, "fields", &fields_family, {})
      .template add_indexings<pointwise_storage::plain_outputs>();
}

template <class Target, class T>
void add_all(catalogue& to) {
  add_sum<Target, T, 1>(to).meaning = "copies 1 field";
  add_sum<Target, T, 3>(to).meaning = "sums 3 fields";
  add_sum<Target, T, 8>(to).meaning = "sums 8 fields";
  // Even `copy` reads one of several fields, or else every layout would be the same.
  for (auto& v : to.variants) {
    if (v.family == "fields") v.outline.stored_fields = 3;
  }
}

}  // namespace rafter::fields
