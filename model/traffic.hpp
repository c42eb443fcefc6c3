#pragma once

#include <functional>

#include "rafter/model/problem.hpp"

// What the traversals' traffic is made of.
namespace rafter {

/// The bytes of all the lines that a kernel touches, which is the cache that it would need.
int64_t touched_lines_bytes(const problem& p, const machine& m);

/// Data stays cached between uses if what is touched meanwhile fits the last-level caches, less a
/// margin for imperfect replacement. `copies` such working sets are live at once.
inline bool stays_cached(double bytes, double copies, const machine& m) {
  return bytes * copies <= 0.75 * m.last_level_bytes();
}

/// The factor by which `halo` more points for each piece lengthen an extent.
inline double with_halos(int64_t extent, int64_t pieces, double halo) {
  return 1 + (pieces - 1) * halo / extent;
}

/// For one point. `streamed` is the share of the outputs' lines that bypass the cache.
double pointwise_bytes(const problem& p, const machine& m, double streamed);

/// For one point and one pass. `reads` gives how many times a field comes from memory.
double stencil_bytes(const problem& p, const machine& m,
                     const std::function<double(const reach&)>& reads);

}  // namespace rafter
