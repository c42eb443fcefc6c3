#pragma once

#include "rafter/benchmarks/engine/cpu/access.hpp"
#include "rafter/benchmarks/engine/cpu/write_buffer.hpp"
#include "rafter/benchmarks/engine/grid/stencil_grid.hpp"
#include "rafter/model/tuning.hpp"

namespace rafter {

/// The planes that a CPU thread keeps of one tile during a temporal pass. At rank 2 a plane is a
/// row.
///
/// Level s is the state after s steps. All levels of a field share one ring: each lies a radius
/// lower, a radius nearer and a line further left than the one before. So a step overwrites what it
/// has just read for the last time, and its stores never miss the cache.
template <kernel K, class T, bool Left, storage_class S>
struct temporal_tile {
  using grid_type = stencil_grid<K, T, Left>;
  static constexpr int line = cpu::line<T>;
  static constexpr int radius = radius_of<K>;
  static constexpr int ry = grid_type::row_radius;
  static constexpr int inputs = input_count<K>;
  static constexpr int evolving = K::info.outputs;

  grid_type grid;
  int depth;
  int64_t block_x, block_y;
  int64_t halo_x, halo_y;
  int64_t pitch, plane;  ///< Elements from a row and a plane of a ring to the next.
  int slots, fixed_slots;
  bool in_place[inputs] = {};  ///< Read from memory, as it needs no columns beyond the edge.

  T* rings = nullptr;
  int64_t x0 = 0, x1 = 0, y0 = 0, y1 = 0;                  ///< The tile.
  int64_t left = 0, width = 0, near = 0, first_plane = 0;  ///< The same with its halo.

  explicit temporal_tile(const operands& args)
      : grid(args),
        depth(args.steps),
        block_x(round_up(std::min(grid.nx, args.task.tuned(keys::block_x)), line)),
        block_y(std::min(grid.ny, args.task.tuned(keys::block_y))),
        halo_x(round_up(int64_t{depth} * radius, line)),
        halo_y(int64_t{depth} * ry),
        // Odd numbers of lines spread the rows and planes over the cache sets.
        pitch(((ceil_div(std::min(grid.nx, block_x + line + 2 * halo_x), line) + depth + 2) | 1) *
              line),
        plane(((std::min(grid.ny, block_y + 2 * halo_y) + halo_y) | 1) * pitch),
        slots(2 * (depth * radius + temporal_planes)),
        fixed_slots((depth + 1) * radius + temporal_planes) {
    // A stage reads whole lines, which must not pass the array's end.
    for (int f = evolving; f < inputs; ++f) {
      const reach& r = args.task.reaches[f];
      in_place[f] =
          S == storage_class::rows && r.low[0] == 0 && r.high[0] == 0 && grid.nx % line == 0;
    }
  }

  int64_t size() const { return (evolving * slots + (inputs - evolving) * fixed_slots) * plane; }

  void move_to(int64_t tile, int64_t lowest_plane) {
    const int64_t across = ceil_div(grid.nx, block_x);
    x0 = tile % across * block_x;
    y0 = tile / across * block_y;
    x1 = std::min(grid.nx, x0 + block_x);
    y1 = std::min(grid.ny, y0 + block_y);
    left = std::max<int64_t>(0, x0 - halo_x);
    width = std::min(grid.nx, x1 + line + halo_x) - left;
    near = first_row(0);
    first_plane = lowest_plane - 2 * depth * radius - temporal_planes;
  }

  // The rows of a level that the tile's result depends on.
  int64_t first_row(int level) const { return std::max<int64_t>(0, y0 - (depth - level) * ry); }
  int64_t end_row(int level) const { return std::min(grid.ny, y1 + (depth - level) * ry); }

  int64_t stride(int field) const { return S == storage_class::rows ? 1 : grid.of(field).stride; }
  T* in_memory(int field, int64_t x, int64_t y, int64_t z) const {
    return grid.fields[field] + grid.point(x, y, z) * stride(field);
  }

  /// Column `left` of a row. Fields that do not evolve have only level 0.
  T* row(int field, int level, int64_t y, int64_t z) const {
    const auto turn = static_cast<unsigned>(z - level * radius - first_plane);
    const int slot = field < evolving
                         ? field * slots + turn % slots
                         : evolving * slots + (field - evolving) * fixed_slots + turn % fixed_slots;
    return rings + slot * plane + (y - near + (depth - level) * ry) * pitch +
           (depth - level + 1) * line;
  }

  /// Repeats a row's first and last value, so that the stages need no edge rule.
  RAFTER_HOST_INLINE void extend(T* values) const {
    const T first = values[0];
    const T last = values[width - 1];
    for (int i = 0; i < radius; ++i) {
      values[-1 - i] = first;
      values[width + i] = last;
    }
  }

  RAFTER_HOST_INLINE void load(int field, int64_t y, int64_t z, T* to) const {
    const T* from = in_memory(field, left, y, z);
    const int64_t step = stride(field);
    const int64_t count = width;
    int64_t x = 0;
    for (; x + line <= count; x += line) cpu::load<S, line>(from, x, step).store(to + x);
    for (; x < count; ++x) to[x] = from[x * step];
  }

  /// No step changes a kept edge, so it comes from the input again.
  RAFTER_HOST_INLINE void restore_edge(int field, int64_t y, int64_t z, T* to) const {
    if (!grid.inner_row(y, z)) return load(field, y, z, to);
    const T* from = in_memory(field, left, y, z);
    for (int64_t x = 0; x < std::min(width, radius - left); ++x) to[x] = from[x * stride(field)];
    for (int64_t x = std::max<int64_t>(0, grid.nx - radius - left); x < width; ++x)
      to[x] = from[x * stride(field)];
  }

  /// Writes a finished row. Tiles meet at the line boundaries of memory.
  RAFTER_HOT_LOOP void write(int64_t y, int64_t z, bool stream) const {
    for (int k = 0; k < evolving; ++k) {
      T* to = in_memory(inputs + k, 0, y, z);
      const int64_t step = stride(inputs + k);
      const auto boundary = [&](int64_t x) {
        return x == 0 ? 0 : std::min(grid.nx, step == 1 ? x + cpu::to_line(to + x) : x);
      };
      const int64_t begin = boundary(x0);
      const int64_t count = boundary(x1) - begin;
      const T* from = row(k, depth, y, z) + begin - left;
      if (step == 1) {
        cpu::copy_lines(from, count, to + begin, stream);
      } else {
        for (int64_t x = 0; x < count; ++x) to[(begin + x) * step] = from[x];
      }
    }
  }
};

}  // namespace rafter
