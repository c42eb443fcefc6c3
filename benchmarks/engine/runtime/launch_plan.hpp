#pragma once

#include <memory>
#include <string>

#include "rafter/benchmarks/engine/grid/operands.hpp"
#include "rafter/benchmarks/engine/kernel/audit.hpp"
#include "rafter/benchmarks/engine/runtime/views.hpp"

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

/// What a call of `launch` was given, without its types. Whatever is wrong with it throws
/// std::invalid_argument.
struct launch_grid {
  kernel_info kernel;
  int rank;
  std::function<std::string(int field)> label;
  std::array<int64_t, 4> extents{};
  std::array<field_descriptor, max_kernel_fields> fields{};
  swept_part swept{};

  [[noreturn]] void refuse(const std::string& cause) const;
  std::string name_of(int field) const;
  /// Field `whole` has the grid's rank.
  void take(std::span<const placed_field> all, int whole);
  void limit(const interior& inside);
  void limit(const box& part);
  void limit(const colour& chosen);
  bool is_empty() const;
  /// Whether a field's first dimension is nearer in memory than its last.
  bool is_left(int field) const;
  /// `count` fields from `first` on, if they are dense arrays or else the records of an AoS.
  std::optional<field_store> as_layout(int first, int count, bool left, bool interleaved) const;
};

/// Operands for this kernel object, with their parameters settled. They are kept for the next call,
/// until Kokkos is finalised. Throws std::invalid_argument for a wrong kernel or parameter, and for
/// fields that overlap.
std::shared_ptr<operands> plan_launch(const launch_site& site, const void* space,
                                      const void* object, const launch_grid& grid,
                                      const launch_parameters& parameters);

/// A field that the kernel writes, and another with which it shares memory. Only a pointwise kernel
/// may write over an input, and only point for point.
std::optional<std::pair<int, int>> first_overlap(const operands& args);

}  // namespace detail
}  // namespace rafter
