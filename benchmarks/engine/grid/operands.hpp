#pragma once

#include <array>
#include <functional>
#include <string>

#include "rafter/benchmarks/engine/grid/fields.hpp"
#include "rafter/model/machine.hpp"
#include "rafter/model/problem.hpp"

namespace rafter {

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

/// The points that are swept.
struct swept_part {
  static constexpr int64_t all = int64_t{1} << 62;
  std::array<int64_t, 4> begin{}, end{all, all, all, all};
  bool given = false;  ///< Whether the user named a box.
  int colour = 0;
};

/// What a traversal is given for one pass over memory.
///
/// A traversal is a struct with `static constexpr const traversal* kind`, which describes it, and
/// `static void launch(const Space&, const operands&)`.
struct operands {
  std::string label;
  problem task;
  machine device;
  int64_t points = 0;
  const void* object = nullptr;  ///< The kernel.
  storage_class storage = storage_class::rows;
  workspace* spare = nullptr;
  double* sum = nullptr;  ///< Both host and device can write here.
  std::array<field_descriptor, max_kernel_fields> field{};
  int steps = 1;  ///< In this pass.
  swept_part swept{};

  template <kernel K>
  const K& kernel_object() const {
    return *static_cast<const K*>(object);
  }
  grid_axes axes() const { return {task.shape, task.left}; }
  /// The offsets that must stay in the grid, or else the edge rule applies. In a box, only those
  /// that the kernel reads count.
  reach margin() const;
  /// One of a group's fields, which all have the same runs.
  const field_descriptor& of(field_group group) const {
    const kernel_info& k = task.kernel;
    return field[group == evolving_fields ? 0
                                          : (group == fixed_fields ? k.reads() : k.fields()) - 1];
  }

  /// Whether a point's fields lie side by side. Padded rows of one point have runs of 1 too.
  bool in_records() const {
    const kernel_info& k = task.kernel;
    const auto adjoins = [&](int f) {
      return static_cast<char*>(field[f].data) + task.element_bytes == field[f + 1].data;
    };
    return task.interleaved() && (k.reads() < 2 || adjoins(0)) &&
           (k.outputs < 2 || adjoins(k.reads()));
  }

  void bind(const field_store& in, const field_store& evolving, const field_store& out) {
    const kernel_info& k = task.kernel;
    for (int f = 0; f < k.reads(); ++f)
      field[f] = (k.steps > 1 && f < k.outputs ? evolving : in).field(f, task.element_bytes);
    for (int f = 0; f < k.outputs; ++f) field[k.reads() + f] = out.field(f, task.element_bytes);
  }
};

/// Binds the fields and calls `launch` for each pass of one call. Several passes write to `out` and
/// to a copy of it in turn, so that the last one writes to `out`.
template <class Launch>
void run_passes(operands& args, const field_store& in, const field_store& out,
                const Launch& launch) {
  const int steps = args.task.kernel.steps;
  const auto depth =
      static_cast<int>(args.task.traversal->fuses_steps ? args.task.tuned(keys::depth) : 1);
  field_store other = out;
  if (steps > depth) {
    const int64_t bytes =
        round_up(out.map.span * args.task.element_bytes, 4096) + detail::stagger_bytes;
    auto* data = static_cast<char*>(
        args.spare->reserve(workspace::between_steps, bytes * out.map.allocations));
    for (int a = 0; a < out.map.allocations; ++a) other.allocation[a] = data + a * bytes;
  }
  const field_store* from = &in;
  for (int left = steps; left > 0; left -= depth) {
    const field_store* to = ceil_div(left, depth) % 2 == 1 ? &out : &other;
    args.steps = std::min(depth, left);
    args.bind(in, *from, *to);
    launch();
    from = to;
  }
}

/// The same for fields that are each placed by their own descriptor.
void run_box_passes(operands& args, const std::function<void()>& launch);

template <kernel K, class T>
struct field_pointers {
  T* field[field_count<K>];

  explicit field_pointers(const operands& args) : field() {
    for (int f = 0; f < field_count<K>; ++f) field[f] = static_cast<T*>(args.field[f].data);
  }

  RAFTER_INLINE T* operator[](int f) const { return field[f]; }
};

/// A shape of a lower rank keeps its last extent last, which is where `field_inner` divides it.
template <int Rank>
coordinates<Rank> extents_of(const problem& task) {
  coordinates<Rank> extents{};
  for (int d = 0; d < Rank; ++d) extents[d] = d + 1 < std::ssize(task.shape) ? task.shape[d] : 1;
  extents[Rank - 1] = Rank == 1 ? task.points() : task.shape.back();
  return extents;
}

/// The layout's Kokkos views over a group's fields.
template <layout Layout>
[[gnu::noinline]] Layout wrap(const operands& args, field_group group) {
  const kernel_info& k = args.task.kernel;
  const bool outputs = group == output_fields;
  std::array<typename Layout::value_type*, max_kernel_fields> data{};
  for (int f = 0; f < (outputs ? k.outputs : k.reads()); ++f)
    data[f] =
        static_cast<typename Layout::value_type*>(args.field[outputs ? k.reads() + f : f].data);
  const int stored = args.task.separate ? k.reads() : args.task.stored_fields;
  return Layout(data.data(), extents_of<Layout::rank>(args.task), outputs ? k.outputs : stored);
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
