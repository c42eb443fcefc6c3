#pragma once

#include <array>
#include <string>

#include "rafter/benchmarks/engine/kernel/kernel.hpp"
#include "rafter/layouts/layout.hpp"
#include "rafter/model/machine.hpp"
#include "rafter/model/problem.hpp"

namespace rafter {

/// How a layout's neighbouring points lie, which is all that the traversals are compiled for.
enum class storage_class {
  rows,         ///< Side by side, for at least a row.
  interleaved,  ///< AoS.
  blocks,       ///< AoSoA.
};

template <layout Layout>
inline constexpr storage_class storage_of =
    Layout::name == "aosoa" ? storage_class::blocks
    : Layout::name == (detail::is_left<typename Layout::order> ? "field_first" : "field_last")
        ? storage_class::interleaved
        : storage_class::rows;

/// A layout without its type.
struct field_store {
  std::array<void*, max_kernel_fields> allocation{};  ///< As far as a kernel can use them.
  field_map map{};
  int fields = 0;
  int first = 0;  ///< The first of them that are in use.

  void* field(int f, int element_bytes) const {
    if (map.allocations > 1) return allocation[first + f];
    return static_cast<char*>(allocation[0]) + (first + f) * map.step * element_bytes;
  }
};

/// Memory that lasts from one launch to the next, so that a time loop allocates nothing.
class workspace {
 public:
  enum use { between_steps, scratch };
  virtual ~workspace() = default;
  /// Starts a cache line. The contents are undefined.
  virtual void* reserve(use which, int64_t bytes) = 0;
  /// The first of 64 bytes that both the host and the device can write.
  virtual double* sum() = 0;
};

/// A kernel's fields lie in up to three layouts. Inputs that a step replaces come from the last
/// step.
enum field_group { fixed_fields, evolving_fields, output_fields };

template <kernel K>
inline constexpr int evolving_count = K::info.steps > 1 ? K::info.outputs : 0;

template <kernel K>
RAFTER_INLINE constexpr field_group group_of(int f) {
  return f >= read_count<K>      ? output_fields
         : f < evolving_count<K> ? evolving_fields
                                 : fixed_fields;
}

/// What a traversal is given for one pass over memory.
///
/// A traversal is a struct with `static constexpr traversal_kind kind`, which selects its
/// parameters in model/tuning.hpp, and `static void launch(const Space&, const operands&)`.
struct operands {
  std::string label;
  problem task;
  machine device;
  int64_t points = 0;
  const void* object = nullptr;  ///< The kernel.
  storage_class storage = storage_class::rows;
  workspace* spare = nullptr;
  double* sum = nullptr;                         ///< Both host and device can write here.
  std::array<field_store, 3> store{};            ///< For each field_group.
  std::array<void*, max_kernel_fields> field{};  ///< Each kernel field's first point.
  int steps = 1;                                 ///< In this pass.

  template <kernel K>
  const K& kernel_object() const {
    return *static_cast<const K*>(object);
  }
  grid_axes axes() const { return {task.shape, task.left}; }
  void bind(const field_store& in, const field_store& evolving, const field_store& out);
};

/// Binds the fields and calls `launch` for each pass of one call. The results are then in
/// `args.store[output_fields]`, which is `out` unless that is a part of `in`.
template <class Launch>
void run_passes(operands& args, const field_store& in, const field_store& out,
                const Launch& launch) {
  const kernel_info& info = args.task.kernel;
  const int depth = args.task.traversal == traversal_kind::temporal
                        ? static_cast<int>(args.task.tuned("depth"))
                        : 1;
  const int64_t passes = ceil_div(info.steps, depth);
  field_store other = args.task.stores_outputs() ? in : out;
  if (passes > 1 && !args.task.stores_outputs()) {
    const int64_t bytes =
        round_up(out.map.span * args.task.element_bytes, 4096) + detail::stagger_bytes;
    auto* data = static_cast<char*>(
        args.spare->reserve(workspace::between_steps, bytes * out.map.allocations));
    for (int a = 0; a < out.map.allocations; ++a) other.allocation[a] = data + a * bytes;
  }
  const field_store* from = &in;
  for (int64_t pass = 0; pass < passes; ++pass) {
    const int64_t turn = args.task.stores_outputs() ? pass : passes - 1 - pass;
    const field_store* to = turn % 2 == 0 ? &out : &other;
    args.steps = static_cast<int>(std::min<int64_t>(depth, info.steps - pass * depth));
    args.bind(in, *from, *to);
    launch();
    from = to;
  }
}

template <kernel K, class T>
struct field_pointers {
  T* field[field_count<K>];

  explicit field_pointers(const operands& args) : field() {
    for (int f = 0; f < field_count<K>; ++f) field[f] = static_cast<T*>(args.field[f]);
  }

  RAFTER_INLINE T* operator[](int f) const { return field[f]; }
};

/// A shape of a lower rank keeps its last extent last, which is where `field_inner` divides it.
template <int Rank>
coordinates<Rank> extents_of(const problem& task) {
  coordinates<Rank> extents{};
  for (int d = 0; d < Rank; ++d) extents[d] = d + 1 < std::ssize(task.shape) ? task.shape[d] : 1;
  extents[Rank - 1] = task.shape.back();
  return extents;
}

/// The layout's Kokkos views over a group's fields.
template <layout Layout>
[[gnu::noinline]] Layout wrap(const operands& args, field_group group) {
  const field_store& store = args.store[group];
  std::array<typename Layout::value_type*, max_kernel_fields> data{};
  for (int i = 0; i < max_kernel_fields; ++i)
    data[i] = static_cast<typename Layout::value_type*>(store.allocation[i]);
  return Layout(
      data.data(), extents_of<Layout::rank>(args.task),
      store.map.allocations > 1 ? std::min(store.fields, max_kernel_fields) : store.fields);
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
