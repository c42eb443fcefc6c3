#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rafter/model/machine.hpp"
#include "rafter/model/problem.hpp"

namespace rafter {

/// Something that can be timed.
class runnable {
 public:
  virtual ~runnable() = default;
  /// Launches without waiting, and returns how many calls of the kernel that makes.
  virtual int64_t run() = 0;
  /// Called before each timed batch.
  virtual void prepare() {}
  /// Whether repeated calls have made its data infinite or subnormal, in a sample of the points or
  /// in all. If so, `prepare` resets it from now on. Throws if that was not enough.
  virtual bool spoiled(bool /*everywhere*/) { return false; }
  /// If so, every rank must make the same calls, even after a signal.
  virtual bool waits_for_ranks() const { return false; }
};

/// A case with its data.
class instance : public runnable {
 public:
  /// Takes effect at the next launch.
  virtual void retune(const tuning_values& /*values*/) {}
  /// Fills the inputs and poisons the outputs.
  virtual void reset() = 0;
  /// Resets, runs once and compares every element with the reference. Returns what is wrong.
  virtual std::optional<std::string> verify() = 0;
  /// Metrics that only it can find. It is asked after each sample, and may run to find them.
  virtual std::map<std::string, double, std::less<>> own_metrics() { return {}; }
  /// Its allocations in the host's memory.
  virtual std::vector<std::span<char>> host_arrays() const { return {}; }
};

struct family_description;
/// Those that any point function can join, under any name. `grid_family` is for kernels of any
/// form.
extern const family_description stream_family, fields_family, blocked_family, stencil_family,
    grid_family;

/// What a table says of a kernel, beside its name. Each part may be empty.
struct kernel_wording {
  std::string meaning;
  /// Its field's own name for a million points a second, and that name spelt out.
  std::string rate_unit, rate_meaning;
};

/// One compiled way to run a kernel. The axes that need no compiling multiply it into cases.
struct variant {
  std::string family;
  const family_description* description = &stream_family;
  std::string backend;
  std::string method;  ///< Its value on the family's `method_axis`; empty if there is no choice.
  std::string layout;  ///< Empty if there is no choice.
  /// The fields that compiling fixes: kernel, reaches, element_bytes, left and traversal.
  problem outline;
  /// Set for a column kernel, or one that holds views, whose flops and reaches it fills in once the
  /// shape is known.
  std::function<void(problem&)> audit_column;
  /// The layout's problem::run for a shape and a number of stored fields.
  std::function<int64_t(const problem&)> run_length;
  std::function<std::unique_ptr<instance>(const problem&, const machine&)> make;
  /// If set, makes an instance on the data of another of this kernel, layout, order and shape.
  std::function<std::unique_ptr<instance>(const problem&, const machine&, const instance&)>
      make_sharing;
  bool on_host = true;
  bool holds_views = false;  ///< If so, its work is known only once Kokkos runs.

  /// Whether its kernel works on fields of one type, so that its work follows from its declaration.
  bool has_points() const { return outline.kernel.fields() > 0; }
};

}  // namespace rafter
