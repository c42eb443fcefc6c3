#pragma once

#include "rafter/benchmarks/engine/traversals/cpu_access.hpp"
#include "rafter/benchmarks/engine/traversals/cpu_parts.hpp"
#include "rafter/benchmarks/engine/traversals/cpu_tiles.hpp"
#include "rafter/benchmarks/engine/traversals/stencil_grid.hpp"

namespace rafter {

/// Several steps a pass on a CPU, for stencils of rank 2 with clamped edges.
///
/// A thread marches a strip down the rows. Level s holds the state after s steps in a ring of a few
/// rows, and trails level s - 1 by the radius. Strips overlap by the halo of all the steps, and
/// what is computed from beyond that halo never reaches the strip's own columns.
template <class Space, kernel K, class T, bool Left, storage_class S>
class cpu_temporal {
 public:
  static constexpr traversal_kind kind = traversal_kind::temporal;

  static void launch(const Space& space, const operands& args) {
    const cpu_temporal plan(args);
    auto* rings = static_cast<T*>(
        args.spare->reserve(workspace::scratch, plan.size_ * space.concurrency() * sizeof(T)));
    on_each_part<false>(space, args, [&](int part, int parts) {
      cpu_temporal(plan).strips(rings + part * plan.size_, part, parts);
    });
  }

 private:
  static constexpr int line = cpu::line<T>;
  static constexpr bool unit = S == storage_class::rows;
  static constexpr int radius = radius_of<K>;
  static constexpr int inputs = input_count<K>;
  static constexpr int evolving = K::info.outputs;
  /// Two rows a stage share their loads.
  static constexpr int together = 2;
  static constexpr int window = 2 * radius + together;
  static constexpr int margin = round_up(radius, line);

  explicit cpu_temporal(const operands& args)
      : grid_(args),
        depth_(args.steps),
        block_(round_up(std::min(grid_.nx, args.task.tuned("block_x")), line)),
        halo_(round_up(int64_t{depth_} * radius, line)),
        // An odd number of lines spreads the rows over the cache sets.
        pitch_((((block_ + line + 2 * (halo_ + margin)) / line) | 1) * line),
        fixed_rows_((depth_ + 1) * radius + together),
        prefetch_(args.task.tuned("prefetch") != 0),
        stream_(args.task.tuned("stream") != 0),
        size_((evolving * (depth_ + 1) * window + (inputs - evolving) * fixed_rows_) * pitch_ +
              line) {
    // A stage reads whole lines, which must not pass the array's end.
    for (int f = evolving; f < inputs; ++f) {
      const reach& r = args.task.reaches[f];
      in_place_[f] = unit && r.low[0] == 0 && r.high[0] == 0 && grid_.nx % line == 0;
    }
  }

  int64_t stride(int field) const { return unit ? 1 : grid_.of(field).stride; }
  T* address(int field, int64_t x, int64_t z) const {
    return grid_.fields[field] + grid_.point(x, 0, z) * stride(field);
  }

  /// Column `left_` of row z of a field at a level. Fields that do not evolve have one long ring.
  T* row(int field, int level, int64_t z) const {
    // Offset so that it is not negative for the rows that fill the pipeline.
    const auto turn = static_cast<unsigned>(z - first_row_);
    const int index = field < evolving ? (level * evolving + field) * window + turn % window
                                       : evolving * (depth_ + 1) * window +
                                             (field - evolving) * fixed_rows_ + turn % fixed_rows_;
    return rings_ + index * pitch_;
  }

  /// Repeats the grid's first and last column, so that the stages need no edge rule.
  void extend(T* values) const {
    for (int i = 1; i <= radius && left_ == 0; ++i) values[-i] = values[0];
    for (int i = 0; i < radius && left_ + width_ == grid_.nx; ++i)
      values[width_ + i] = values[width_ - 1];
  }

  void load(int64_t z) const {
    for (int f = 0; f < inputs; ++f) {
      if (in_place_[f]) continue;
      const T* from = address(f, left_, z);
      T* to = row(f, 0, z);
      int64_t x = 0;
      for (; x + line <= width_; x += line) cpu::load<S, line>(from, x, stride(f)).store(to + x);
      for (; x < width_; ++x) to[x] = from[x * stride(f)];
      extend(to);
    }
  }

  /// Writes columns [x0, x1) of a finished row, moved up to line boundaries within the row.
  void write(int64_t z, int64_t x0, int64_t x1) const {
    for (int k = 0; k < evolving; ++k) {
      T* to = address(inputs + k, 0, z);
      const int64_t step = stride(inputs + k);
      const T* from = row(k, depth_, z);
      const auto boundary = [&](int64_t x) {
        return std::min(grid_.nx, step == 1 ? x + cpu::to_line(to + x) : x);
      };
      const int64_t end = boundary(x1);
      int64_t x = x0 == 0 ? 0 : boundary(x0);
      for (const int64_t first = boundary(x0); x < first; ++x) to[x * step] = from[x - left_];
      if (step == 1) {
        for (; x + line <= end; x += line)
          cpu::store(to + x, pack<T, line>::load(from + x - left_), stream_);
      }
      for (; x < end; ++x) to[x * step] = from[x - left_];
    }
  }

  struct source {
    const T* const (&rows)[inputs][window];
    int64_t x;
    int shift;
    linear_place where;

    RAFTER_INLINE linear_place place() const { return where; }

    template <int Field, int D0, int, int D2>
    RAFTER_INLINE pack<T, line> at() const {
      return pack<T, line>::load(rows[Field][radius + shift + D2] + x + D0);
    }
  };

  /// Rows z and z + 1 of `level`. Meanwhile fetches a line from `ahead` for each line of a row.
  RAFTER_HOT_LOOP void stage(int level, int64_t z, const T* ahead, int64_t share) const {
    const T* rows[inputs][window];
    T* results[evolving][together];
    for (int f = 0; f < inputs; ++f) {
      for (int r = 0; r < window; ++r) {
        const int64_t from = grid_.nearest(z + r - radius, grid_.nz);
        rows[f][r] =
            f >= evolving && in_place_[f] ? address(f, left_, from) : row(f, level - 1, from);
      }
    }
    for (int k = 0; k < evolving; ++k) {
      for (int r = 0; r < together; ++r) results[k][r] = row(k, level, z + r);
    }
    const int64_t width = width_;
    const int64_t start = grid_.point(left_, 0, z);
    const K object = grid_.object;
    for (int64_t x = 0, fetched = 0; x < width; x += line, fetched += share) {
      if (ahead != nullptr) {
        cpu::prefetch<2>(ahead, fetched);
        for (int i = line; i < share; i += line) cpu::prefetch<2>(ahead, fetched + i);
      }
      const source upper{rows, x, 0, {grid_.axes, start + x}};
      const source lower{rows, x, 1, {grid_.axes, start + grid_.nx + x}};
      const auto first = evaluate<Left, pack<T, line>>(object, upper);
      const auto second = evaluate<Left, pack<T, line>>(object, lower);
      RAFTER_UNROLL
      for (int k = 0; k < evolving; ++k) {
        first.field[inputs + k].store(results[k][0] + x);
        second.field[inputs + k].store(results[k][1] + x);
      }
    }
    for (auto& field : results) {
      for (T* values : field) extend(values);
    }
  }

  void march(int64_t x0, int64_t z0, int64_t z1) {
    const int64_t x1 = std::min(grid_.nx, x0 + block_);
    const int64_t lag = int64_t{depth_} * radius;
    left_ = std::max<int64_t>(0, x0 - halo_);
    width_ = std::min(grid_.nx, x1 + line + halo_) - left_;
    const int64_t top = std::max<int64_t>(0, z0 - lag);
    first_row_ = top - lag - radius;

    // The stages share out the fetching of the next rows, so that memory is never idle.
    const int streams = together * (unit ? inputs : 1);
    const int pieces = std::max(1, depth_ / streams);
    for (int64_t z = top; z < z1 + lag; z += together) {
      for (int64_t r = z; r < std::min(z + together, grid_.nz); ++r) load(r);
      for (int level = 1; level <= depth_; ++level) {
        const int stream = (level - 1) / pieces;
        const int64_t next = z + together + stream % together;
        const T* ahead = nullptr;
        if (prefetch_ && stream < streams && next < grid_.nz) {
          ahead = address(stream / together, left_ + (level - 1) % pieces * width_ / pieces, next);
        }
        const int64_t at = z - level * radius;
        if (at + together > 0 && at < grid_.nz)
          stage(level, at, ahead, ceil_div(line * stride(0), pieces));
      }
      for (int64_t r = std::max(z0, z - lag); r < std::min(z1, z - lag + together); ++r)
        write(r, x0, x1);
    }
  }

  void strips(T* storage, int part, int parts) {
    // Lanes beyond the halo are computed too, and must not be slow ones.
    std::fill_n(storage, size_, T{1});
    rings_ = storage + margin;
    for_each_march(ceil_div(grid_.nx, block_), grid_.nz, int64_t{depth_} * radius, part, parts,
                   [&](int64_t strip, int64_t z0, int64_t z1) { march(strip * block_, z0, z1); });
    cpu::finish_stores(stream_);
  }

  stencil_grid<K, T, Left> grid_;
  int depth_;
  int64_t block_, halo_, pitch_;
  int fixed_rows_;
  bool prefetch_, stream_;
  bool in_place_[inputs] = {};  ///< Read from memory, as it needs no columns beyond the edge.
  int64_t size_;                ///< Of one thread's rings.
  T* rings_ = nullptr;
  int64_t left_ = 0, width_ = 0, first_row_ = 0;  ///< Of the current strip, with its halo.
};

}  // namespace rafter
