#pragma once

#include "rafter/benchmarks/core/backend.hpp"

namespace rafter {

/// A stencil on two small grids, whose difference is work that lies wholly in the cores' own
/// caches. The difference leaves out the launch and the first and last planes.
struct in_core_plan {
  problem thin, thick;
  double scale;  ///< The case's computed points, over those that `thick` has more than `thin`.
};

/// Only for a CPU's tuned stencil or column kernel in main memory, and if a few planes fit L2.
std::optional<in_core_plan> plan_in_core(const variant& source, const problem& task,
                                         const machine& m);

/// What a case would take if its data came from L2: the part of the ECM model that is not memory.
class in_core_probe {
 public:
  /// Throws if the kernel is wrong on those grids.
  in_core_probe(const backend& device, const variant& source, const in_core_plan& plan);

  /// Throws if repeated calls spoil the data.
  double seconds();

 private:
  const backend& device_;
  std::unique_ptr<instance> thin_, thick_;
  double scale_;
  int64_t launches_ = 0;
};

}  // namespace rafter
