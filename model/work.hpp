#pragma once

#include "rafter/model/machine.hpp"
#include "rafter/model/problem.hpp"

namespace rafter {

/// What one call of a kernel does.
struct work {
  double items = 0;          ///< Points times steps.
  double useful_bytes = 0;   ///< Each element that the kernel needs, once a pass over memory.
  double touched_bytes = 0;  ///< The same with every visit of overlapping blocks.
  double moved_bytes = 0;    ///< Modelled traffic to and from main memory.
  double flops = 0;

  double redundancy() const { return (touched_bytes - useful_bytes) / touched_bytes; }
};

work count_work(const problem& p, const machine& m);

/// Passes over memory in one call.
int64_t passes(const problem& p);

/// Whether the kernel touches less than twice the last-level caches, which then serve much of it.
bool in_cache(const problem& p, const machine& m);

/// The least time in which a machine with these roofs could do the work.
double roofline_seconds(const work& w, double bytes_per_second, double flops_per_second);

}  // namespace rafter
