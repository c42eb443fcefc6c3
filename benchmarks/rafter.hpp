#pragma once

// All that a program with kernels of its own needs. docs/your-kernel.md walks through one.
#include "rafter/benchmarks/cli/main.hpp"
#include "rafter/benchmarks/engine/families.hpp"
#include "rafter/benchmarks/engine/kernel_check.hpp"
#include "rafter/benchmarks/engine/runtime.hpp"

namespace rafter {
namespace detail {

template <kernel K, class T, class Target>
void add_to_family(catalogue& to) {
  if constexpr (K::info.rank == 0) {
    add_fields<K, T, Target>(to, "fields");
  } else {
    add_stencil<K, T, Target>(to, "stencil");
  }
}

}  // namespace detail

/// Adds a pointwise kernel to the family `fields`, or a stencil to `stencil`, on every back end.
template <class K, class T = double>
void add_kernel(catalogue& to) {
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>,
                "a field's type is float or double");
  if constexpr (detail::declares_itself<K>()) {
    detail::check_point_function<K>();
    detail::add_to_family<K, T, device_target>(to);
    if constexpr (!std::is_same_v<device_target, host_target>)
      detail::add_to_family<K, T, host_target>(to);
  }
#ifndef __OPTIMIZE__
  to.build.debug = true;
#endif
}

}  // namespace rafter
