#pragma once

#include "engine/fixture.hpp"
#include "rafter/benchmarks/engine/runtime/families.hpp"

// Checks of one tuned traversal at a time, which compile far less than whole families.
namespace rafter::testing {

template <class Target, kernel K, layout Layout, class Traversal>
void check(const family_description* kind) {
  std::vector<variant> one;
  add_variant<Target, K, Layout, Traversal>(one, {"test", kind, "tuned", Layout::name});
  const bool pretend = Target::teams && !is_device<typename Target::space>;
  expect_right_everywhere(one.front(), pretend ? host_as_gpu() : facts_of(Target::name()));
}

template <class Target, kernel K, class T>
void check_pointwise() {
  using tuned = tuned_pointwise<Target, K, T, pointwise_storage::any>;
  using memory = typename Target::memory;
  constexpr auto fields = &fields_family;
  check<Target, K, field_last<T, 4, Kokkos::LayoutLeft, memory>, tuned>(fields);
  check<Target, K, field_first<T, 4, Kokkos::LayoutLeft, memory>, tuned>(fields);
  check<Target, K, field_inner<T, 4, Kokkos::LayoutRight, memory>, tuned>(fields);
  check<Target, K, aosoa<T, 4, Kokkos::LayoutLeft, memory>, tuned>(fields);
}

/// The traversal that `launch` takes, in each class of storage.
template <class Target, kernel K, class T, class Order>
void check_layouts() {
  const auto in = [&]<layout Layout>(std::type_identity<Layout>) {
    check<Target, K, Layout, tuned_traversal<Target, K, Layout>>(&grid_family);
  };
  constexpr int rank = K::info.rank;
  using memory = typename Target::memory;
  in(std::type_identity<field_last<T, rank, Order, memory>>());
  in(std::type_identity<field_first<T, rank, Order, memory>>());
  in(std::type_identity<field_inner<T, rank, Order, memory>>());
  in(std::type_identity<aosoa<T, rank, Order, memory>>());
}

/// `field_last` is SoA in order left, and AoS in order right.
template <class Target, kernel K, class T, class Order>
void check_stencil() {
  using storage = field_last<T, K::info.rank, Order, typename Target::memory>;
  check<Target, K, storage, blocked_stencil<Target, K, storage>>(&stencil_family);
  if constexpr (suits_temporal<Target, K, storage>)
    check<Target, K, storage, temporal_stencil<Target, K, storage>>(&stencil_family);
}

}  // namespace rafter::testing
