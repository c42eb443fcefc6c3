#pragma once

#include "rafter/benchmarks/core/catalogue.hpp"
#include "rafter/benchmarks/engine/traversals/cpu_overlapped.hpp"
#include "rafter/benchmarks/engine/traversals/cpu_stencil.hpp"
#include "rafter/benchmarks/engine/traversals/cpu_temporal.hpp"
#include "rafter/benchmarks/engine/traversals/loops.hpp"
#include "rafter/benchmarks/engine/traversals/stencil_mdrange.hpp"
#include "rafter/benchmarks/engine/traversals/team_overlapped.hpp"
#include "rafter/benchmarks/engine/traversals/team_stencil.hpp"
#include "rafter/benchmarks/engine/traversals/team_temporal.hpp"
#include "rafter/benchmarks/engine/variants.hpp"
#include "rafter/layouts/aosoa.hpp"
#include "rafter/layouts/field_first.hpp"
#include "rafter/layouts/field_inner.hpp"
#include "rafter/layouts/field_last.hpp"

// Each add_* function supplies one kernel with a family's layouts and traversals, in one type on
// one target. The family may have any name.
namespace rafter {

/// A subset build has order right in one layout only.
#ifdef RAFTER_SUBSET
inline constexpr bool every_order = false;
#else
inline constexpr bool every_order = true;
#endif

/// Elements between a field's points, in a layout that is SoA or AoS.
template <kernel K, layout Layout>
inline constexpr int point_stride =
    Layout::name == (detail::is_left<typename Layout::order> ? "field_first" : "field_last")
        ? field_count<K>
        : 1;

template <class Target, kernel K, layout Layout, class T = typename Layout::value_type,
          bool Left = detail::is_left<typename Layout::order>>
using blocked_stencil =
    std::conditional_t<Target::teams, team_stencil<typename Target::space, K, T, Left>,
                       cpu_stencil<typename Target::space, K, T, Left, point_stride<K, Layout>>>;

template <class Target, kernel K, layout Layout, class T = typename Layout::value_type,
          bool Left = detail::is_left<typename Layout::order>>
using temporal_stencil =
    std::conditional_t<Target::teams, team_temporal<typename Target::space, K, T, Left>,
                       cpu_temporal<typename Target::space, K, T, Left, point_stride<K, Layout>>>;

template <kernel K>
inline constexpr bool suits_temporal =
    K::info.steps > 1 && K::info.rank == 2 && K::info.updated == 0 && !keeps_edges<K>;

/// On plain arrays: `plain` and `tuned`.
template <kernel K, class T, class Target = device_target>
void add_stream(catalogue& to, std::string_view family) {
  static_assert(K::info.rank == 0, "add_stream takes a pointwise kernel");
  using storage = arrays<Target, T>;
  using plain = pointwise_loop<typename Target::space, K, storage, indexing::linear>;
  add_variant<Target, K, storage, plain>(to.variants, {family, family_kind::stream, "plain", ""});
  add_variant<Target, K, storage, tuned_pointwise<Target, K, T, false>>(
      to.variants, {family, family_kind::stream, "tuned", ""});
}

/// Over overlapping blocks.
template <kernel K, class T, class Target = device_target>
void add_blocked(catalogue& to, std::string_view family) {
  static_assert(K::info.rank == 0 && K::info.updated == 0,
                "add_blocked takes a pointwise kernel that updates no field, as blocks overlap");
  using space = typename Target::space;
  using traversal =
      std::conditional_t<Target::teams, team_overlapped<space, K, T>, cpu_overlapped<space, K, T>>;
  add_variant<Target, K, arrays<Target, T, 3>, traversal>(to.variants,
                                                          {family, family_kind::blocked, "", ""});
}

namespace detail {

template <class Target, kernel K, layout Layout>
void add_indexings(catalogue& to, std::string_view family) {
  using space = typename Target::space;
  const auto name = [&](const char* index) {
    return variant_name{family, family_kind::fields, index, Layout::name};
  };
  auto& all = to.variants;
  add_variant<Target, K, Layout, pointwise_loop<space, K, Layout, indexing::linear>>(
      all, name("linear"));
  add_variant<Target, K, Layout, pointwise_loop<space, K, Layout, indexing::cartesian>>(
      all, name("cartesian"));
  add_variant<Target, K, Layout, pointwise_loop<space, K, Layout, indexing::cartesian_static>>(
      all, name("cartesian_static"));
  add_variant<Target, K, Layout, pointwise_loop<space, K, Layout, indexing::mdrange>>(
      all, name("mdrange"));
  add_variant<Target, K, Layout, tuned_pointwise<Target, K, typename Layout::value_type, true>>(
      all, name("tuned"));
}

template <class Target, kernel K, class T, class Order>
void add_field_layouts(catalogue& to, std::string_view family) {
  using memory = typename Target::memory;
  add_indexings<Target, K, field_last<T, 4, Order, memory, unmanaged>>(to, family);
  if constexpr (is_left<Order> || every_order) {
    add_indexings<Target, K, field_first<T, 4, Order, memory, unmanaged>>(to, family);
    add_indexings<Target, K, field_inner<T, 4, Order, memory, unmanaged>>(to, family);
    add_indexings<Target, K, separate<T, 4, Order, memory, unmanaged>>(to, family);
    add_indexings<Target, K, aosoa<T, 4, Order, memory, unmanaged>>(to, family);
  }
}

template <class Target, kernel K, layout Layout>
void add_stencil_impls(catalogue& to, std::string_view family, std::string_view layout_name) {
  const auto name = [&](const char* impl) {
    return variant_name{family, family_kind::stencil, impl, layout_name};
  };
  add_variant<Target, K, Layout, stencil_mdrange<typename Target::space, K, Layout>>(
      to.variants, name("mdrange"));
  add_variant<Target, K, Layout, blocked_stencil<Target, K, Layout>>(to.variants, name("blocked"));
  if constexpr (suits_temporal<K>) {
    add_variant<Target, K, Layout, temporal_stencil<Target, K, Layout>>(to.variants,
                                                                        name("temporal"));
  }
}

template <class Target, kernel K, class T, class Order>
void add_stencil_layouts(catalogue& to, std::string_view family) {
  using memory = typename Target::memory;
  constexpr int rank = K::info.rank;
  if constexpr (read_count<K> == 1) {
    add_stencil_impls<Target, K, separate<T, rank, Order, memory, unmanaged>>(to, family, "");
  } else {
    add_stencil_impls<Target, K, field_last<T, rank, Order, memory, unmanaged>>(to, family,
                                                                                "field_last");
    if constexpr (is_left<Order> || every_order) {
      add_stencil_impls<Target, K, field_first<T, rank, Order, memory, unmanaged>>(to, family,
                                                                                   "field_first");
      add_stencil_impls<Target, K, separate<T, rank, Order, memory, unmanaged>>(to, family,
                                                                                "separate");
    }
  }
}

}  // namespace detail

/// On a V x I x J x H grid, in every layout, order and index.
template <kernel K, class T, class Target = device_target>
void add_fields(catalogue& to, std::string_view family) {
  static_assert(K::info.rank == 0, "add_fields takes a pointwise kernel");
  detail::add_field_layouts<Target, K, T, Kokkos::LayoutLeft>(to, family);
  detail::add_field_layouts<Target, K, T, Kokkos::LayoutRight>(to, family);
}

/// In both orders, and in three layouts if it reads several fields.
template <kernel K, class T, class Target = device_target>
void add_stencil(catalogue& to, std::string_view family) {
  static_assert(K::info.rank == 2 || K::info.rank == 3, "a stencil has rank 2 or 3");
  static_assert(K::info.radius >= 1 && K::info.radius <= 4, "a stencil's radius is from 1 to 4");
  static_assert(!K::info.sum && K::info.writes() > 0, "a stencil writes fields, and has no sum");
  static_assert(!keeps_edges<K> || K::info.outputs <= K::info.inputs,
                "kept edges copy output k from input k, so each output needs an input");
  detail::add_stencil_layouts<Target, K, T, Kokkos::LayoutLeft>(to, family);
  detail::add_stencil_layouts<Target, K, T, Kokkos::LayoutRight>(to, family);
}

}  // namespace rafter
