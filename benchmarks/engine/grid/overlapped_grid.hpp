#pragma once

#include "rafter/model/problem.hpp"

namespace rafter {

/// A grid under overlapping blocks, as `layers` planes of `ny` rows. Below rank 3 a block is one
/// row high, and every row is a layer.
struct overlapped_grid {
  overlap x, y;
  int64_t nx, ny, layers;
  int64_t blocks_x, blocks_y;

  explicit overlapped_grid(const problem& task)
      : x(task.blocks),
        y(task.shape.size() == 3 ? task.blocks : overlap{}),
        nx(task.shape[0]),
        ny(task.shape.size() == 3 ? task.shape[1] : 1),
        layers(task.shape.size() == 1 ? 1 : task.shape.back()),
        blocks_x(x.blocks(nx)),
        blocks_y(y.blocks(ny)) {}
};

}  // namespace rafter
