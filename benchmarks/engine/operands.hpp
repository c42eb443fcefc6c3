#pragma once

#include <array>
#include <string>

#include "rafter/benchmarks/engine/kernel.hpp"
#include "rafter/layouts/layout.hpp"
#include "rafter/model/machine.hpp"
#include "rafter/model/problem.hpp"

namespace rafter {

/// What a traversal is given for one pass over memory.
///
/// A traversal is a struct with `static constexpr traversal_kind kind`, which selects its
/// parameters in model/tuning.hpp, and `static void launch(const Space&, const operands&)`.
/// Arrays have a margin of 256 bytes at each end that may be read.
struct operands {
  std::string label;
  problem task;
  machine device;
  int64_t points = 0;
  field_map map{};  ///< Of the stored fields. A pointwise kernel's outputs are contiguous.
  std::array<void*, max_kernel_fields>
      allocation{};                           ///< The layout's, as far as the kernel uses them.
  std::array<int, max_kernel_fields> slot{};  ///< The stored field that is each kernel field now.
  std::array<void*, max_kernel_fields> field{};  ///< Each kernel field's first point.
  double* sum = nullptr;                         ///< Both host and device can write here.
  int steps = 1;                                 ///< In this pass.

  /// Elements between a stencil field's points.
  int64_t point_stride() const { return task.contiguous() ? 1 : map.stride; }
};

template <kernel K, class T>
struct field_pointers {
  T* field[field_count<K>];

  explicit field_pointers(const operands& args) : field() {
    for (int f = 0; f < field_count<K>; ++f) field[f] = static_cast<T*>(args.field[f]);
  }
  RAFTER_INLINE T* operator[](int f) const { return field[f]; }
};

template <int Rank>
coordinates<Rank> extents_of(const problem& task) {
  coordinates<Rank> extents{};
  for (int d = 0; d < Rank; ++d) extents[d] = d < std::ssize(task.shape) ? task.shape[d] : 1;
  return extents;
}

/// The layout's Kokkos views over the stored fields.
template <layout Layout>
[[gnu::noinline]] Layout wrap(const operands& args) {
  std::array<typename Layout::value_type*, max_kernel_fields> data{};
  for (int i = 0; i < max_kernel_fields; ++i) {
    data[i] = static_cast<typename Layout::value_type*>(args.allocation[i]);
  }
  const int fields = args.task.stored_fields;
  return Layout(data.data(), extents_of<Layout::rank>(args.task),
                args.map.allocations > 1 ? std::min(fields, max_kernel_fields) : fields);
}

/// Launches `body` over `policy`, as a reduction into `args.sum` if the kernel has a sum.
template <bool Sum, class Policy, class Body>
void launch_on(const operands& args, const Policy& policy, const Body& body) {
  // Otherwise a large functor goes to a GPU through constant memory, which waits for the last.
  const auto light = Kokkos::Experimental::require(
      policy, Kokkos::Experimental::WorkItemProperty::HintLightWeight);
  if constexpr (Sum) {
    using memory = typename Policy::execution_space::memory_space;
    Kokkos::parallel_reduce(args.label, light, body,
                            Kokkos::View<double, memory, Kokkos::MemoryUnmanaged>(args.sum));
  } else {
    Kokkos::parallel_for(args.label, light, body);
  }
}

}  // namespace rafter
