#pragma once

#include <array>
#include <vector>

#include "rafter/model/integers.hpp"

// Who sends which points to whom. It knows no layout, device or transport.
namespace rafter {

using point3 = std::array<int64_t, 3>;

/// A grid that is divided among ranks.
struct halo_grid {
  std::vector<int64_t> points;  ///< The whole grid's 2 or 3 extents, without ghost cells.
  int width = 1;                ///< Layers of ghost cells on each side of a part.
  std::array<bool, 3> periodic{true, true, true};
  bool corners = true;  ///< Whether the ghost cells at edges and corners are filled too.
  /// Along each dimension, numbered as by MPI_Cart_create. Those that are 0 are chosen.
  std::array<int, 3> ranks{};
  /// The parts' lengths along each dimension. Where it is empty, they differ by at most 1.
  std::array<std::vector<int64_t>, 3> parts{};
};

/// Completes `fixed` so that the parts have the least surface, and among equals cuts the last
/// dimension. A face across the first counts `first_cost` times. All 0 if every division leaves a
/// rank without points.
std::array<int, 3> divide_grid(const point3& points, int ranks, std::array<int, 3> fixed = {},
                               double first_cost = 1);

/// A box of a rank's array, in which the ghost cells count.
struct halo_message {
  int peer;
  point3 begin, count;

  int64_t points() const { return count[0] * count[1] * count[2]; }
};

/// What crosses a part's two faces in one dimension. Two ranks list the messages between them in
/// the same order. A part that is thinner than the halo takes part in several for each face.
struct halo_faces {
  std::vector<halo_message> sends, receives;
};

struct halo_pattern {
  /// Throws std::invalid_argument.
  halo_pattern(const halo_grid& grid, int own_rank, int rank_count);

  int rank, dimensions;
  /// If set, each dimension's messages hold ghost cells that the one before has filled.
  bool corners;
  std::array<int, 3> ranks{};
  point3 first{};    ///< The part's first point, in the whole grid.
  point3 owned{};    ///< Its extents.
  point3 extents{};  ///< Those with the ghost cells.
  std::array<halo_faces, 3> faces;
};

}  // namespace rafter
