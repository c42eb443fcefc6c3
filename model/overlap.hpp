#pragma once

#include <vector>

#include "rafter/model/integers.hpp"

namespace rafter {

/// Overlapping blocks along one dimension. Lane l of block g touches g * stride + l - halo.
struct overlap {
  int64_t block = 1;
  int64_t halo = 0;

  constexpr int64_t stride() const { return block - 2 * halo; }
  constexpr int64_t blocks(int64_t extent) const { return ceil_div(extent, stride()); }
  constexpr int64_t first(int64_t g) const { return g * stride() - halo; }

  /// The lanes that fall inside `extent`, over all blocks.
  int64_t touched(int64_t extent) const;
};

/// Visits to the points of a grid. Blocks overlap in x, and in y too if the grid has rank 3.
int64_t touched_points(const std::vector<int64_t>& shape, const overlap& blocks);

}  // namespace rafter
