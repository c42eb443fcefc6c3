#pragma once

#include "rafter/benchmarks/engine/kernel/audit.hpp"

namespace rafter::detail {

// Names a mistake in a kernel struct, before a traversal would bury it in templates.

constexpr bool is_plain_name(std::string_view name) {
  constexpr std::string_view allowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
  return !name.empty() && name.find_first_not_of(allowed) == std::string_view::npos;
}

template <class T>
inline constexpr bool is_element = std::is_same_v<T, float> || std::is_same_v<T, double> ||
                                   (std::is_integral_v<T> && (sizeof(T) == 4 || sizeof(T) == 8));

template <class T>
constexpr bool is_field_type() {
  constexpr bool floating = std::is_same_v<T, float> || std::is_same_v<T, double>;
  static_assert(floating,
                "a kernel is measured in float or double; its 'fields' may name other types");
  return floating;
}

template <kernel K>
constexpr bool has_apply() {
  using point = audited_point<K>;
  using argument =
      std::conditional_t<K::info.column, column<K, typename point::value, point>, point>;
  return requires(const K k, argument& p) { k.apply(p); };
}

template <class K>
constexpr bool declares_itself() {
  static_assert(kernel<K>, "a kernel needs 'static constexpr rafter::kernel_info info{...};'");
  if constexpr (kernel<K>) {
    constexpr kernel_info info = K::info;
    constexpr bool grid = info.rank > 0 && !info.free_form;
    constexpr bool applies = info.free_form || has_apply<K>();
    static_assert(applies,
                  "a kernel needs 'template <class Point> KOKKOS_FUNCTION void apply(Point& p) "
                  "const', or a static one");
    static_assert(is_plain_name(info.name), "info.name is needed, in letters, digits, _ and -");
    static_assert(info.fields() <= max_kernel_fields, "a kernel has at most 64 fields");
    static_assert(info.reads() > 0, "a kernel reads at least one field");
    static_assert(info.writes() > 0 || info.reduces(),
                  "a kernel needs an output, an updated field or a reduction");
    static_assert(!info.free_form || (info.rank >= 1 && info.rank <= 4),
                  "a free-form kernel needs info.rank from 1 to 4");
    static_assert(info.free_form || (info.rank == 0 && info.radius == 0 && !info.column) ||
                      info.rank == 2 || info.rank == 3,
                  "a stencil or a column kernel needs info.rank = 2 or 3");
    static_assert(!grid || (info.radius >= (info.column ? 0 : 1) && info.radius <= 4),
                  "a stencil's radius is from 1 to 4");
    static_assert(info.rank == 0 || !info.sum,
                  "only a pointwise kernel has info.sum; use info.reduce");
    static_assert(
        info.reduce == reduction::none || (!info.sum && info.steps == 1 && !info.free_form),
        "info.reduce needs a point function of one step, without info.sum");
    static_assert(
        info.colours == 1 || (info.colours == 2 && grid && !info.column && info.steps == 1),
        "info.colours is 1, or 2 for a stencil of one step");
    static_assert(info.column || info.scratch == 0, "only a column kernel has scratch fields");
    static_assert(
        !grid || info.radius == 0 || info.edge != edge_rule::keep || info.outputs <= info.inputs,
        "kept edges copy output k from input k, so each output needs an input");
    static_assert(info.steps == 1 || (grid && !info.column && info.outputs <= info.inputs),
                  "only a stencil takes several steps, and each of its outputs needs an input");
    return applies;
  }
  return false;
}

}  // namespace rafter::detail
