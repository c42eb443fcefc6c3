#pragma once

#include <array>
#include <string_view>

namespace rafter {

/// What a stencil does within its radius of the boundary.
enum class edge_rule {
  keep,      ///< Nothing is computed: output k copies input k, and updated fields stay as they are.
  clamp,     ///< A neighbour outside the grid is the nearest point inside it.
  periodic,  ///< The grid wraps around.
};

enum class reduction { none, sum, min, max };

/// A kernel's declaration. Its fields are numbered from 0: inputs, then updated, then outputs.
struct kernel_info {
  std::string_view name;
  int inputs = 0;    ///< Fields that are only read.
  int updated = 0;   ///< Fields that are read and written, at the point itself only.
  int outputs = 0;   ///< Fields that are only written.
  bool sum = false;  ///< Whether each point adds to a global sum. Pointwise kernels only.
  int rank = 0;      ///< The grid's dimensions; 0 for a pointwise kernel.
  int radius = 0;
  edge_rule edge = edge_rule::keep;
  int steps = 1;            ///< Steps in one call. Output k of a step is input k of the next.
  int flops = 0;            ///< For one point and one step. If 0, rafter counts them.
  bool horizontal = false;  ///< A stencil has no neighbours, and so no edge, in the last dimension.
  bool column = false;      ///< The kernel takes whole columns of the last dimension.
  int scratch = 0;          ///< A column's temporary fields, numbered after the outputs.
  bool free_form = false;   ///< The kernel is any Kokkos code over two layouts.
  std::array<int, 4> extents{};  ///< Those that a free-form kernel requires; 0 for any.
  double tolerance = 0;  ///< A free-form kernel's, as a share of each output's largest value.
  reduction reduce = reduction::none;  ///< What becomes of the values given to `reduce`.
  int colours = 1;  ///< With 2, a stencil may read the nearest neighbours of an updated field.

  constexpr bool reduces() const { return sum || reduce != reduction::none; }
  constexpr int fields() const { return inputs + updated + outputs; }
  constexpr int reads() const { return inputs + updated; }
  constexpr int writes() const { return updated + outputs; }
};

inline constexpr int max_kernel_fields = 64;

/// Along a row, across rows, across planes: dimensions in memory order, fastest first.
using memory_offset = std::array<int, 3>;

/// A grid of rank 2 has planes of one row, so every stencil marches along dimension 2.
template <class Index>
constexpr std::array<Index, 3> to_memory_order(const std::array<Index, 3>& xyz, int rank, bool left,
                                               Index unused) {
  const Index middle = rank == 3 ? xyz[1] : unused;
  const Index last = rank == 3 ? xyz[2] : xyz[1];
  return {left ? xyz[0] : last, middle, left ? last : xyz[0]};
}

/// How far a stencil may reach, in memory order.
constexpr memory_offset radii_of(const kernel_info& info, bool left) {
  const int last = info.horizontal ? 0 : info.radius;
  return to_memory_order<int>({info.radius, info.rank == 3 ? info.radius : last, last}, info.rank,
                              left, 0);
}

/// The box of offsets at which a kernel reads one field.
struct reach {
  memory_offset low{};
  memory_offset high{};
  int points = 1;  ///< How many of the box are read.

  constexpr int span(int dimension) const { return high[dimension] - low[dimension]; }
  bool operator==(const reach&) const = default;
};

}  // namespace rafter
