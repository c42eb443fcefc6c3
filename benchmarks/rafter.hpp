#pragma once

// All that a program with kernels of its own needs. docs/your-kernel.md walks through one.
#include "rafter/benchmarks/cli/main.hpp"
#include "rafter/benchmarks/engine/kernel/kernel_check.hpp"
#include "rafter/benchmarks/engine/runtime/families.hpp"
#include "rafter/benchmarks/engine/runtime/runtime.hpp"

namespace rafter {
namespace detail {

template <kernel K, class T, class Target>
void add_to_family(catalogue& to, const K& object) {
  if constexpr (K::info.free_form) {
    family_builder<Target, K, T>(to, "free_form", &grid_family, object).add_both_impls("plain");
  } else if constexpr (K::info.column) {
    add_application<K, T, Target>(to, "column", object);
  } else if constexpr (K::info.rank == 0 && measured_in_box<K>) {
    add_application<K, T, Target>(to, "pointwise", object);
  } else if constexpr (K::info.rank == 0) {
    add_fields<K, T, Target>(to, "fields", object);
  } else {
    add_stencil<K, T, Target>(to, "stencil", object);
  }
}

}  // namespace detail

/// Adds a kernel to the family `fields`, `stencil`, `column` or `free_form`, on every back end.
template <class K, class T = double>
void add_kernel(catalogue& to, const K& object = {}) {
  if constexpr (detail::is_field_type<T>() && detail::declares_itself<K>()) {
    // The first to see the point function names its mistakes, in few lines.
    if constexpr (!K::info.free_form) static_cast<void>(&audit_kernel<K>);
    detail::add_to_family<K, T, device_target>(to, object);
    if constexpr (!std::is_same_v<device_target, host_target>)
      detail::add_to_family<K, T, host_target>(to, object);
  }
#ifndef __OPTIMIZE__
  to.build.debug = true;
#endif
}

}  // namespace rafter
