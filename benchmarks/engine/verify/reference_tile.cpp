#include "rafter/benchmarks/engine/verify/reference_tile.hpp"

#include <algorithm>
#include <utility>

namespace rafter {

namespace {

template <class Visit>
void for_each_row(const tile_box& part, const Visit& visit) {
  for (int64_t z = part.begin[2]; z < part.end[2]; ++z) {
    for (int64_t y = part.begin[1]; y < part.end[1]; ++y) visit(y, z);
  }
}

}  // namespace

reference_tile::reference_tile(const problem& task, const kernel_checks& checks, const void* object,
                               const index3& largest, bool bounds)
    : kernel_(task.kernel),
      reference_(bounds ? checks.bounds : checks.values),
      object_(object),
      inputs_(task, checks.initial),
      left_(task.left),
      margin_(task.kept_margin()),
      grid_(reference_grid(task)),
      before_(kernel_.reads()),
      after_(kernel_.fields() + kernel_.scratch + (kernel_.reduces() ? 1 : 0)) {
  for (int d = 0; d < 3; ++d) {
    radius_[d] = radii_of(kernel_, task.left)[d];
    size_[d] = std::min(largest[d], grid_[d]) + 2 * radius_[d] * kernel_.steps;
  }
  const int64_t plane = size_[0] * size_[1];
  user_strides_ = kernel_.rank == 3 ? index3{1, size_[0], plane} : index3{1, plane, 0};
  if (!task.left) std::swap(user_strides_[0], user_strides_[kernel_.rank == 3 ? 2 : 1]);

  const int64_t volume = plane * size_[2];
  const int64_t values = (kernel_.reads() + std::ssize(after_) - kernel_.inputs) * volume;
  to_errors_ = bounds ? values : 0;
  storage_.resize(values + to_errors_);
  double* next = storage_.data();
  for (auto& field : before_) field = std::exchange(next, next + volume);
  for (size_t f = kernel_.inputs; f < after_.size(); ++f)
    after_[f] = std::exchange(next, next + volume);
}

void reference_tile::compute(const tile_box& region) {
  region_ = region;
  std::fill(storage_.end() - to_errors_, storage_.end(), 0);
  fill_inputs();
  if (kernel_.reduces())
    std::fill_n(after_.back(), size_[0] * size_[1] * size_[2], no_term(kernel_));
  for (int remaining = kernel_.steps - 1; remaining >= 0; --remaining) {
    kernel_.column ? sweep_columns() : step(remaining);
    if (kernel_.rank > 0 && kernel_.edge == edge_rule::keep) keep_edges(computed(remaining));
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

/// The grid's own coordinate that one outside it stands for.
int64_t reference_tile::source(int64_t coordinate, int dimension) const {
  const int64_t extent = grid_[dimension];
  if (coordinate >= 0 && coordinate < extent) return coordinate;
  if (kernel_.edge == edge_rule::periodic) return (coordinate % extent + extent) % extent;
  return coordinate < 0 ? 0 : extent - 1;
}

/// The region, with the halo that `steps` steps read. It may leave the grid.
tile_box reference_tile::widened(int steps) const {
  tile_box wide = region_;
  for (int d = 0; d < 3; ++d) {
    wide.begin[d] -= radius_[d] * steps;
    wide.end[d] += radius_[d] * steps;
  }
  return wide;
}

/// What a step evaluates. Only a periodic grid goes on outside itself.
tile_box reference_tile::computed(int remaining) const {
  tile_box part = widened(remaining);
  for (int d = 0; d < 3 && kernel_.edge != edge_rule::periodic; ++d) {
    part.begin[d] = std::max<int64_t>(0, part.begin[d]);
    part.end[d] = std::min(grid_[d], part.end[d]);
  }
  return part;
}

void reference_tile::copy(const double* from, double* to) const {
  to[0] = from[0];
  to[to_errors_] = from[to_errors_];
}

void reference_tile::fill_inputs() {
  const tile_box part = widened(kernel_.steps);
  const int64_t first = std::max<int64_t>(0, part.begin[0]);
  const int64_t last = std::min(grid_[0], part.end[0]);
  for (int f = 0; f < kernel_.reads(); ++f) {
    for_each_row(part, [&](int64_t y, int64_t z) {
      const int64_t start = point(0, source(y, 1), source(z, 2));
      double* to = before_[f] + index(part.begin[0], y, z);
      int64_t x = part.begin[0];
      for (; x < first; ++x) *to++ = inputs_(start + source(x, 0), f);
      // Apart, so that it vectorises.
      if (inputs_.is_the_hash(f)) {
        for (; x < last; ++x) *to++ = input_value(start + x, f);
      }
      for (; x < part.end[0]; ++x) *to++ = inputs_(start + source(x, 0), f);
    });
  }
}

void reference_tile::step(int remaining) {
  const tile_box part = computed(remaining);
  for_each_row(part, [&](int64_t y, int64_t z) {
    for (int64_t x = part.begin[0]; x < part.end[0];) {
      const int64_t count = std::min(part.end[0] - x, grid_[0] - source(x, 0));
      const int64_t at = index(x, y, z);
      reference_(object_,
                 {before_.data(), at, user_strides_, &inputs_.axes,
                  point(source(x, 0), source(y, 1), source(z, 2))},
                 count, {after_.data(), at, 0, to_errors_});
      x += count;
    }
  });
}

void reference_tile::sweep_columns() {
  for_each_row(region_, [&](int64_t y, int64_t z) {
    for (int f = kernel_.inputs; f < kernel_.reads(); ++f) {
      const int64_t at = index(region_.begin[0], y, z);
      std::copy_n(before_[f] + at, region_.end[0] - region_.begin[0], after_[f] + at);
    }
  });
  const int up = left_ ? 2 : 0;
  tile_box bottom = region_;
  bottom.end[up] = 1;
  for_each_row(bottom, [&](int64_t y, int64_t z) {
    for (int64_t x = bottom.begin[0]; x < bottom.end[0]; ++x) {
      const int64_t at = index(x, y, z);
      reference_(object_,
                 {before_.data(), at, user_strides_, &inputs_.axes, point(x, y, z),
                  static_cast<int>(grid_[up])},
                 1, {after_.data(), at, user_strides_[kernel_.rank - 1], to_errors_});
    }
  });
}

void reference_tile::keep_edges(const tile_box& part) {
  const auto on_edge = [&](int64_t c, int d) {
    return c + margin_.low[d] < 0 || c + margin_.high[d] >= grid_[d];
  };
  for_each_row(part, [&](int64_t y, int64_t z) {
    const bool whole_row = on_edge(y, 1) || on_edge(z, 2);
    for (int64_t x = part.begin[0]; x < part.end[0]; ++x) {
      if (!whole_row && !on_edge(x, 0)) {
        x = grid_[0] - margin_.high[0] - 1;
        continue;
      }
      for (int f = kernel_.inputs; f < kernel_.fields(); ++f)
        copy(before_[f < kernel_.reads() ? f : f - kernel_.reads()] + index(x, y, z),
             after_[f] + index(x, y, z));
      if (kernel_.reduces()) after_.back()[index(x, y, z)] = no_term(kernel_);
    }
  });
}

/// Makes a step's results the next step's inputs, with the nearest values outside what it computed.
void reference_tile::feed_back(int remaining) {
  const tile_box part = widened(remaining);
  const tile_box known = computed(remaining);
  const auto nearest = [&](int64_t c, int d) {
    return std::clamp(c, known.begin[d], known.end[d] - 1);
  };
  const int64_t count = known.end[0] - known.begin[0];
  for (int f = kernel_.inputs; f < kernel_.fields(); ++f) {
    for (int64_t half = 0; half <= to_errors_; half += std::max<int64_t>(1, to_errors_)) {
      double* input = before_[f < kernel_.reads() ? f : f - kernel_.reads()] + half;
      for_each_row(part, [&](int64_t y, int64_t z) {
        const double* from = after_[f] + half + index(known.begin[0], nearest(y, 1), nearest(z, 2));
        double* to = std::fill_n(input + index(part.begin[0], y, z), known.begin[0] - part.begin[0],
                                 from[0]);
        std::fill_n(std::copy_n(from, count, to), part.end[0] - known.end[0], from[count - 1]);
      });
    }
  }
}

}  // namespace rafter
