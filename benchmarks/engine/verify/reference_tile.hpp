#pragma once

#include <array>
#include <vector>

#include "rafter/benchmarks/engine/kernel/reference.hpp"
#include "rafter/benchmarks/engine/verify/inputs.hpp"
#include "rafter/model/problem.hpp"

namespace rafter {

using index3 = std::array<int64_t, 3>;

struct tile_box {
  index3 begin{};
  index3 end{};
};

/// The grid in memory order. A pointwise kernel's is one row.
inline index3 reference_grid(const problem& task) {
  return task.stencil() ? task.grid() : index3{task.points(), 1, 1};
}

/// What a point that is not computed gives to a reduction.
inline double no_term(const kernel_info& info) {
  return info.reduce == reduction::min ? INFINITY : info.reduce == reduction::max ? -INFINITY : 0;
}

/// The expected results of a whole call on a small box, recomputed in f64 from the inputs' hash
/// with a halo wide enough for every step. It shares no code with the traversals.
class reference_tile {
 public:
  /// With `bounds`, it also gives how far rounding can move each result.
  reference_tile(const problem& task, const kernel_checks& checks, const void* object,
                 const index3& largest, bool bounds);

  void compute(const tile_box& region);
  /// A written field's results, or a sum's terms, from the region's first x.
  const double* row(int field, int64_t y, int64_t z) const;
  /// The same for what a field held before.
  const double* input_row(int field, int64_t y, int64_t z) const {
    return before_[field] + index(region_.begin[0], y, z);
  }
  int64_t to_errors() const { return to_errors_; }
  int64_t point(int64_t x, int64_t y, int64_t z) const { return (z * grid_[1] + y) * grid_[0] + x; }

 private:
  int64_t index(int64_t x, int64_t y, int64_t z) const;
  int64_t source(int64_t coordinate, int dimension) const;
  tile_box widened(int steps) const;
  tile_box computed(int remaining) const;
  void copy(const double* from, double* to) const;
  void fill_inputs();
  void step(int remaining);
  void sweep_columns();
  void keep_edges(const tile_box& part);
  void feed_back(int remaining);

  kernel_info kernel_;
  reference_row reference_;
  const void* object_;
  input_source inputs_;
  bool left_;
  reach margin_;
  index3 grid_, radius_{}, size_{}, user_strides_{};
  int64_t to_errors_ = 0;
  tile_box region_;
  std::vector<double> storage_;
  std::vector<double*> before_;  ///< The fields that a step reads.
  std::vector<double*> after_;   ///< The fields that it writes, and a sum's terms.
};

}  // namespace rafter
