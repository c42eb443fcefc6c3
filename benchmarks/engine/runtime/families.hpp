#pragma once

#include "rafter/benchmarks/core/catalogue.hpp"
#include "rafter/benchmarks/engine/cpu/overlapped.hpp"
#include "rafter/benchmarks/engine/gpu/overlapped.hpp"
#include "rafter/benchmarks/engine/kernel/kernel_check.hpp"
#include "rafter/benchmarks/engine/plain/free_form.hpp"
#include "rafter/benchmarks/engine/runtime/plain.hpp"
#include "rafter/benchmarks/engine/runtime/tuned.hpp"
#include "rafter/layouts/aosoa.hpp"
#include "rafter/layouts/field_first.hpp"
#include "rafter/layouts/field_inner.hpp"
#include "rafter/layouts/field_last.hpp"

namespace rafter {

// Each add_* function supplies one kernel with a family's layouts and traversals, in one type on
// one target. The family may have any name. `object` holds the kernel's values at run time. It
// returns the kernel's wording, to be filled in.

/// A subset build has order right in one layout only.
#ifdef RAFTER_SUBSET
inline constexpr bool every_order = false;
#else
inline constexpr bool every_order = true;
#endif

namespace detail {

/// Adds one kernel's variants to a family.
template <class Target, kernel K, class T>
struct family_builder {
  static_assert(is_field_type<T>() && declares_itself<K>());
  using space = typename Target::space;
  using memory = typename Target::memory;

  catalogue& to;
  std::string_view family;
  const family_description* description;
  std::shared_ptr<const void> object;
  bool names_layouts = true;

  family_builder(catalogue& all, std::string_view name, const family_description* axes, const K& k)
      : to(all), family(name), description(axes), object(std::make_shared<K>(k)) {}

  kernel_wording& wording() const { return to.wording_of(family, K::info.name); }

  template <layout Layout>
  variant_name name(std::string_view method) const {
    return {family, description, method, names_layouts ? Layout::name : ""};
  }

  template <layout Layout, class Traversal>
  void add(std::string_view method) const {
    add_variant<Target, K, Layout, Traversal>(to.variants, name<Layout>(method), object);
  }

  template <layout Layout>
  void add_pair(std::string_view plain, std::string_view tuned) const {
    if constexpr (measured_in_box<K>) {
      add<Layout, measured_box<Target, K, Layout, false>>(plain);
    } else {
      add<Layout, plain_traversal<space, K, Layout>>(plain);
    }
    add<Layout, tuned_traversal<Target, K, Layout>>(tuned);
  }

  /// Calls `visit(std::type_identity<Layout>())` for each layout in each order.
  template <int Rank, bool WithInner, class Visit>
  static void each_layout(const Visit& visit) {
    const auto in_order = [&]<class Order>(std::type_identity<Order>) {
      visit(std::type_identity<field_last<T, Rank, Order, memory, unmanaged>>());
      if constexpr (is_left<Order> || every_order) {
        visit(std::type_identity<field_first<T, Rank, Order, memory, unmanaged>>());
        if constexpr (WithInner)
          visit(std::type_identity<field_inner<T, Rank, Order, memory, unmanaged>>());
        visit(std::type_identity<separate<T, Rank, Order, memory, unmanaged>>());
        visit(std::type_identity<aosoa<T, Rank, Order, memory, unmanaged>>());
      }
    };
    in_order(std::type_identity<Kokkos::LayoutLeft>());
    in_order(std::type_identity<Kokkos::LayoutRight>());
  }

  template <pointwise_storage Storage>
  kernel_wording& add_indexings() const {
    each_layout<4, true>([&]<layout Layout>(std::type_identity<Layout>) {
      using output = std::conditional_t<Storage == pointwise_storage::any, Layout,
                                        separate<T, 4, typename Layout::order, memory, unmanaged>>;
      add<Layout, plain_traversal<space, K, Layout, output>>("linear");
      add<Layout, pointwise_loop<space, K, Layout, indexing::cartesian, output>>("cartesian");
      add<Layout, pointwise_loop<space, K, Layout, indexing::cartesian_static, output>>(
          "cartesian_static");
      add<Layout, pointwise_loop<space, K, Layout, indexing::mdrange, output>>("mdrange");
      add<Layout, tuned_pointwise<Target, K, T, Storage>>("tuned");
    });
    return wording();
  }

  kernel_wording& add_stencils() {
    static_assert(K::info.rank > 0 && !K::info.column && !K::info.free_form,
                  "add_stencil takes a stencil");
    const auto add_impls = [&]<layout Layout>(std::type_identity<Layout>) {
      add_pair<Layout>("mdrange", "blocked");
      if constexpr (suits_temporal<Target, K, Layout>)
        add<Layout, temporal_stencil<Target, K, Layout>>("temporal");
    };
    constexpr int rank = K::info.rank;
    if constexpr (read_count<K> == 1) {
      names_layouts = false;
      add_impls(std::type_identity<separate<T, rank, Kokkos::LayoutLeft, memory, unmanaged>>());
      add_impls(std::type_identity<separate<T, rank, Kokkos::LayoutRight, memory, unmanaged>>());
    } else {
      each_layout<rank, false>(add_impls);
    }
    return wording();
  }

  template <layout Layout, bool Tuned>
  void add_free_form(std::string_view method) const {
    using call = free_form_call<space, K, Layout, Tuned>;
    using first = field_last<T, K::info.rank, Kokkos::LayoutLeft, memory, unmanaged>;
    constexpr bool has_plain = free_form_call<space, K, first, false>::exists;
    static_assert(has_plain || free_form_call<space, K, first, true>::exists,
                  "a free-form kernel needs 'template <class Space, class Layout> void run(const "
                  "Space&, const Layout& in, const Layout& out) const'");
    if constexpr (call::exists) {
      static constexpr auto standard =
          recipe_of<Target, K, first, free_form_call<space, K, first, !has_plain>>();
      auto how = recipe_of<Target, K, Layout, call>();
      how.standard = &standard;
      if constexpr (Tuned) how.parameters = K::parameters;
      add_recipe(to.variants, name<Layout>(method), how, object);
    }
  }

  kernel_wording& add_both_impls(std::string_view plain) const {
    constexpr int pointwise_rank = measured_in_box<K> ? least_rank(declared_kinds<K, T>) : 4;
    each_layout<K::info.rank == 0 ? pointwise_rank : K::info.rank, true>(
        [&]<layout Layout>(std::type_identity<Layout>) {
          if constexpr (K::info.free_form) {
            add_free_form<Layout, false>(plain);
            add_free_form<Layout, true>("tuned");
          } else {
            add_pair<Layout>(plain, "tuned");
          }
        });
    return wording();
  }
};

}  // namespace detail

/// On plain arrays: `plain` and `tuned`.
template <kernel K, class T, class Target = device_target>
kernel_wording& add_stream(catalogue& to, std::string_view family, const K& object = {}) {
  static_assert(
      K::info.rank == 0 && !measured_in_box<K>,
      "add_stream takes a pointwise kernel without info.reduce or fields of its own types");
  using storage = arrays<Target, T>;
  detail::family_builder<Target, K, T> builder(to, family, &stream_family, object);
  builder.names_layouts = false;
  builder
      .template add<storage, pointwise_loop<typename Target::space, K, storage, indexing::linear>>(
          "plain");
  builder.template add<storage, tuned_pointwise<Target, K, T, pointwise_storage::runs>>("tuned");
  return builder.wording();
}

/// Over overlapping blocks.
template <kernel K, class T, class Target = device_target>
kernel_wording& add_blocked(catalogue& to, std::string_view family, const K& object = {}) {
  static_assert(K::info.rank == 0 && K::info.updated == 0 && !measured_in_box<K>,
                "add_blocked takes a pointwise kernel as add_stream does, which updates no field, "
                "since blocks overlap");
  using space = typename Target::space;
  using tuned =
      std::conditional_t<Target::teams, team_overlapped<space, K, T>, cpu_overlapped<space, K, T>>;
  detail::family_builder<Target, K, T> builder(to, family, &blocked_family, object);
  builder.names_layouts = false;
  builder.template add<arrays<Target, T, 3>, tuned>("");
  return builder.wording();
}

/// In every layout, order and index.
template <kernel K, class T, class Target = device_target>
kernel_wording& add_fields(catalogue& to, std::string_view family, const K& object = {}) {
  static_assert(
      K::info.rank == 0 && !measured_in_box<K>,
      "add_fields takes a pointwise kernel without info.reduce or fields of its own types");
  return detail::family_builder<Target, K, T>(to, family, &fields_family, object)
      .template add_indexings<pointwise_storage::any>();
}

/// In both orders, and in four layouts if it reads several fields.
template <kernel K, class T, class Target = device_target>
kernel_wording& add_stencil(catalogue& to, std::string_view family, const K& object = {}) {
  return detail::family_builder<Target, K, T>(to, family, &stencil_family, object).add_stencils();
}

/// A kernel of any form in every layout and order, as `mdrange` and `tuned`.
template <kernel K, class T, class Target = device_target>
kernel_wording& add_application(catalogue& to, std::string_view family, const K& object = {}) {
  return detail::family_builder<Target, K, T>(to, family, &grid_family, object)
      .add_both_impls("mdrange");
}

}  // namespace rafter
