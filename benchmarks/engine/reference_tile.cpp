#include "rafter/benchmarks/engine/reference_tile.hpp"

#include <algorithm>
#include <utility>

#include "rafter/benchmarks/engine/inputs.hpp"

namespace rafter {

reference_tile::reference_tile(const problem& task, reference_row reference, const index3& largest)
    : kernel_(task.kernel),
      reference_(reference),
      grid_(reference_grid(task)),
      radius_{kernel_.radius, kernel_.rank == 3 ? kernel_.radius : 0, kernel_.radius},
      before_(kernel_.reads()),
      after_(kernel_.fields() + 1) {
  for (int d = 0; d < 3; ++d) {
    size_[d] = std::min(largest[d], grid_[d]) + 2 * radius_[d] * kernel_.steps;
  }
  const int64_t plane = size_[0] * size_[1];
  user_strides_ = kernel_.rank == 3 ? index3{1, size_[0], plane} : index3{1, plane, 0};
  if (!task.left) std::swap(user_strides_[0], user_strides_[kernel_.rank == 3 ? 2 : 1]);

  const int64_t volume = plane * size_[2];
  storage_.resize((kernel_.reads() + kernel_.writes() + (kernel_.sum ? 1 : 0)) * volume);
  double* next = storage_.data();
  for (auto& field : before_) field = std::exchange(next, next + volume);
  for (int f = kernel_.inputs; f < kernel_.fields() + (kernel_.sum ? 1 : 0); ++f) {
    after_[f] = std::exchange(next, next + volume);
  }
}

void reference_tile::compute(const box& region) {
  region_ = region;
  fill_inputs();
  for (int remaining = kernel_.steps - 1; remaining >= 0; --remaining) {
    step(remaining);
    if (remaining > 0) feed_back(remaining);
  }
}

const double* reference_tile::row(int field, int64_t y, int64_t z) const {
  return after_[field] + index(region_.begin[0], y, z);
}

int64_t reference_tile::index(int64_t x, int64_t y, int64_t z) const {
  const auto local = [&](int64_t c, int d) {
    return c - region_.begin[d] + radius_[d] * kernel_.steps;
  };
  return (local(z, 2) * size_[1] + local(y, 1)) * size_[0] + local(x, 0);
}

int64_t reference_tile::nearest(int64_t coordinate, int dimension) const {
  return std::clamp<int64_t>(coordinate, 0, grid_[dimension] - 1);
}

/// The region, with the halo that `steps` steps read. It may leave the grid.
box reference_tile::widened(int steps) const {
  box wide = region_;
  for (int d = 0; d < 3; ++d) {
    wide.begin[d] -= radius_[d] * steps;
    wide.end[d] += radius_[d] * steps;
  }
  return wide;
}

void reference_tile::fill_inputs() {
  const auto [begin, end] = widened(kernel_.steps);
  const int64_t last_x = grid_[0] - 1;
  for (int f = 0; f < kernel_.reads(); ++f) {
    for (int64_t z = begin[2]; z < end[2]; ++z) {
      for (int64_t y = begin[1]; y < end[1]; ++y) {
        const int64_t start = point(0, nearest(y, 1), nearest(z, 2));
        double* to = before_[f] + index(begin[0], y, z);
        for (int64_t x = begin[0]; x < end[0]; ++x) {
          *to++ = input_value(start + std::min(std::max<int64_t>(x, 0), last_x), f);
        }
      }
    }
  }
}

void reference_tile::step(int remaining) {
  const auto [begin, end] = widened(remaining);
  const int64_t first_x = nearest(begin[0], 0);
  const int64_t last_x = nearest(end[0] - 1, 0);
  for (int64_t z = nearest(begin[2], 2); z <= nearest(end[2] - 1, 2); ++z) {
    for (int64_t y = nearest(begin[1], 1); y <= nearest(end[1] - 1, 1); ++y) {
      reference_({before_.data(), index(first_x, y, z), user_strides_}, last_x - first_x + 1,
                 after_.data());
      if (kernel_.rank > 0 && kernel_.edge == edge_rule::keep) keep_edges(first_x, last_x, y, z);
    }
  }
}

void reference_tile::keep_edges(int64_t first_x, int64_t last_x, int64_t y, int64_t z) {
  const auto on_edge = [&](int64_t c, int d) {
    return c < radius_[d] || c >= grid_[d] - radius_[d];
  };
  const bool whole_row = on_edge(y, 1) || on_edge(z, 2);
  for (int64_t x = first_x; x <= last_x; ++x) {
    if (!whole_row && !on_edge(x, 0)) {
      x = grid_[0] - radius_[0] - 1;
      continue;
    }
    for (int f = kernel_.inputs; f < kernel_.fields(); ++f) {
      const int source = f < kernel_.reads() ? f : f - kernel_.reads();
      after_[f][index(x, y, z)] = before_[source][index(x, y, z)];
    }
  }
}

/// Makes a step's results the next step's inputs, with the nearest values outside the grid.
void reference_tile::feed_back(int remaining) {
  const auto [begin, end] = widened(remaining);
  const int64_t first_x = nearest(begin[0], 0);
  const int64_t count = nearest(end[0] - 1, 0) - first_x + 1;
  for (int f = kernel_.inputs; f < kernel_.fields(); ++f) {
    double* input = before_[f < kernel_.reads() ? f : f - kernel_.reads()];
    for (int64_t z = begin[2]; z < end[2]; ++z) {
      for (int64_t y = begin[1]; y < end[1]; ++y) {
        const double* from = after_[f] + index(first_x, nearest(y, 1), nearest(z, 2));
        double* to = std::fill_n(input + index(begin[0], y, z), first_x - begin[0], from[0]);
        std::fill_n(std::copy_n(from, count, to), end[0] - first_x - count, from[count - 1]);
      }
    }
  }
}

}  // namespace rafter
