#pragma once

#include <memory>
#include <string>

#include "rafter/benchmarks/engine/grid/operands.hpp"
#include "rafter/benchmarks/engine/kernel/audit.hpp"

namespace rafter {

struct tuned_case;

/// Parameters for `launch`, in place of its defaults. Make one before the time loop.
class launch_parameters {
 public:
  launch_parameters() = default;
  /// As in `{{"block_y", 16}, {"stream", 0}}`.
  launch_parameters(std::initializer_list<tuning_values::value_type> values);
  /// The winners in a file of `rafter tune`. Throws std::runtime_error.
  static launch_parameters from_file(const std::string& path);

  struct source;
  const std::shared_ptr<const source>& held() const { return source_; }

 private:
  std::shared_ptr<const source> source_;
};

namespace detail {

/// All that is known at compile time of a call of `launch`.
struct launch_kind {
  kernel_info kernel;
  int element_bytes;
  bool left, gpu, separate;
  std::string_view layout;
  storage_class storage;
  const rafter::traversal* traversal;
  bool has_temporal;
  /// On `space`, where the kernel runs. `shared` is a workspace's sum.
  audit (*inspect)(const void* space, const void* object, int levels, void* shared);
  size_t object_bytes;  ///< 0 for a kernel without members.
  std::string (*backend)();
  std::unique_ptr<workspace> (*make_workspace)();
};

struct launch_site {
  const launch_kind* kind;
  std::array<int64_t, 4> extents;  ///< 0 past the rank.
  int64_t run;
  int threads;
  std::uint32_t space;  ///< Tells instances of an execution space apart.

  bool operator==(const launch_site&) const = default;
};

/// Operands for this kernel object, with their parameters settled. They are kept for the next call,
/// until Kokkos is finalised. Throws std::invalid_argument for a wrong kernel or parameter, and for
/// fields that overlap.
std::shared_ptr<operands> plan_launch(const launch_site& site, const void* space,
                                      const void* object, const field_store& in,
                                      const field_store& out, const launch_parameters& parameters);

}  // namespace detail

/// Throws input_error if a field that the kernel writes shares memory with another of its fields.
/// Only a pointwise kernel may write over an input, and only point for point.
void refuse_overlap(const operands& args);

}  // namespace rafter
