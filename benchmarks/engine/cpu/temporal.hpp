#pragma once

#include "rafter/benchmarks/engine/cpu/parts.hpp"
#include "rafter/benchmarks/engine/cpu/temporal_tile.hpp"

namespace rafter {

/// Several steps a pass on a CPU, for stencils with clamped or kept edges.
///
/// A thread marches a tile through the planes, and each level trails the one before by the radius.
/// Tiles overlap by the halo of all the steps, and what is computed from beyond that halo never
/// reaches the tile's own points.
template <class Space, kernel K, class T, bool Left, storage_class S>
class cpu_temporal {
 public:
  static constexpr const traversal* kind = &traversals::temporal;

  static void launch(const Space& space, const operands& args) {
    const cpu_temporal plan(args);
    const int64_t size = plan.tile_.size();
    auto* rings = static_cast<T*>(
        args.spare->reserve(workspace::scratch, size * space.concurrency() * sizeof(T)));
    on_each_part<false>(space, args, [&](int part, int parts) {
      cpu_temporal(plan).tiles(rings + part * size, part, parts);
    });
  }

 private:
  using tile_type = temporal_tile<K, T, Left, S>;
  static constexpr int line = cpu::line<T>;
  static constexpr int radius = radius_of<K>;
  static constexpr int ry = tile_type::ry;
  static constexpr int inputs = input_count<K>;
  static constexpr int evolving = K::info.outputs;
  static constexpr int together = temporal_planes;
  static constexpr int window = 2 * radius + together;
  using row_table = const T* [inputs][window][2 * ry + 1];

  explicit cpu_temporal(const operands& args)
      : tile_(args),
        prefetch_(args.task.tuned(keys::prefetch) != 0),
        stream_(args.task.tuned(keys::stream) != 0) {}

  struct source {
    const row_table& rows;
    int64_t x;
    int plane;
    linear_place where;

    RAFTER_INLINE linear_place place() const { return where; }

    template <int Field, int D0, int D1, int D2>
    RAFTER_INLINE pack<T, line> at() const {
      return pack<T, line>::load(rows[Field][radius + plane + D2][ry + D1] + x + D0);
    }
  };

  /// The stages share out the fetching of the next planes, so that memory is never idle.
  struct fetching {
    const T* from;
    int64_t row, line;  ///< How far it moves on with each row and line of the stage.
  };

  fetching fetching_of(int level, int64_t next) const {
    const int streams = together * (S == storage_class::rows ? inputs : 1);
    const int pieces = std::max(1, tile_.depth / streams);
    const int stream = (level - 1) / pieces;
    const int64_t z = next + stream % together;
    if (!prefetch_ || stream >= streams || z >= tile_.grid.nz) return {tile_.rings, 0, 0};
    const int field = stream / together;
    return {tile_.in_memory(field, tile_.left + (level - 1) % pieces * tile_.width / pieces,
                            tile_.near, z),
            tile_.grid.nx * tile_.stride(field), ceil_div(line * tile_.stride(field), pieces)};
  }

  /// Row y of planes z and z + 1, which share their loads.
  RAFTER_HOST_INLINE void compute(const row_table& rows, T* const (&results)[evolving][together],
                                  int64_t y, int64_t z, const fetching& ahead) const {
    const auto& grid = tile_.grid;
    const int64_t start = grid.point(tile_.left, y, z);
    const int64_t plane = grid.point(0, 0, 1);
    const int64_t width = tile_.width;
    const K object = grid.object;
    for (int64_t x = 0, fetched = 0; x < width; x += line, fetched += ahead.line) {
      cpu::hide(x);
      cpu::prefetch<2>(ahead.from, fetched);
      for (int i = line; S != storage_class::rows && i < ahead.line; i += line)
        cpu::prefetch<2>(ahead.from, fetched + i);
      const source lower{rows, x, 0, {grid.axes, start + x}};
      const source upper{rows, x, 1, {grid.axes, start + plane + x}};
      const auto first = evaluate<Left, pack<T, line>>(object, lower);
      const auto second = evaluate<Left, pack<T, line>>(object, upper);
      RAFTER_UNROLL
      for (int k = 0; k < evolving; ++k) {
        first.field[inputs + k].store(results[k][0] + x);
        second.field[inputs + k].store(results[k][1] + x);
      }
    }
  }

  /// Planes z and z + 1 of `level`.
  RAFTER_HOT_LOOP void stage(int level, int64_t z, fetching ahead) {
    const auto& grid = tile_.grid;
    const T* planes[inputs][window];
    int64_t pitch[inputs];
    RAFTER_UNROLL
    for (int f = 0; f < inputs; ++f) {
      const bool direct = f >= evolving && tile_.in_place[f];
      pitch[f] = direct ? grid.nx : tile_.pitch;
      RAFTER_UNROLL
      for (int p = 0; p < window; ++p) {
        const int64_t from = grid.nearest(z + p - radius, grid.nz);
        planes[f][p] = direct ? tile_.in_memory(f, tile_.left, tile_.near, from)
                              : tile_.row(f, f < evolving ? level - 1 : 0, tile_.near, from);
      }
    }
    const int64_t first = tile_.first_row(level);
    T* results[evolving][together];
    for (int k = 0; k < evolving; ++k) {
      for (int p = 0; p < together; ++p) results[k][p] = tile_.row(k, level, first, z + p);
    }

    const int64_t end = ry == 0 ? first + 1 : tile_.end_row(level);
    ahead.from += (first - tile_.near) * ahead.row;
    for (int64_t y = first; y < end; ++y, ahead.from += ahead.row) {
      if (level == 1) load_rows(y + ry + 1);
      row_table rows;
      RAFTER_UNROLL
      for (int r = 0; r <= 2 * ry; ++r) {
        const int64_t down = ry == 0 ? 0 : grid.nearest(y + r - ry, grid.ny) - tile_.near;
        RAFTER_UNROLL
        for (int i = 0; i < inputs * window; ++i) {
          const T* start = planes[i / window][i % window] + down * pitch[i / window];
          cpu::hide(start);
          rows[i / window][i % window][r] = start;
        }
      }
      compute(rows, results, y, z, ahead);
      RAFTER_UNROLL
      for (int i = 0; i < evolving * together; ++i) {
        T*& values = results[i / together][i % together];
        if (keeps_edges<K>)
          tile_.restore_edge(i / together, y, grid.nearest(z + i % together, grid.nz), values);
        tile_.extend(values);
        values += tile_.pitch;
      }
      write_share();
    }
  }

  /// The newest planes arrive a row at a time, just before the first stage reads it.
  RAFTER_HOT_LOOP void load_rows(int64_t end) {
    end = std::min(end, tile_.end_row(0));
    for (int64_t z = load_z_; z < std::min(load_z_ + together, tile_.grid.nz); ++z) {
      RAFTER_UNROLL
      for (int f = 0; f < inputs; ++f) {
        for (int64_t y = load_y_; y < end && !tile_.in_place[f]; ++y) {
          T* to = tile_.row(f, 0, y, z);
          tile_.load(f, y, z, to);
          tile_.extend(to);
        }
      }
    }
    load_y_ = end;
  }

  /// The planes that were finished last leave a row at a time, while the next are computed.
  RAFTER_HOST_INLINE void write_share() {
    for (credit_ += together; credit_ >= tile_.depth && write_row();) credit_ -= tile_.depth;
  }

  RAFTER_HOST_INLINE bool write_row() {
    if (write_z_ >= write_end_) return false;
    tile_.write(write_y_, write_z_, stream_);
    if (++write_y_ == tile_.y1) {
      write_y_ = tile_.y0;
      ++write_z_;
    }
    return true;
  }

  void write_rest() {
    while (write_row()) {
    }
    credit_ = 0;
  }

  void march(int64_t tile, int64_t z0, int64_t z1) {
    const int64_t nz = tile_.grid.nz;
    const int64_t lag = int64_t{tile_.depth} * radius;
    const int64_t bottom = std::max<int64_t>(0, z0 - lag);
    tile_.move_to(tile, bottom);
    write_y_ = tile_.y0;
    write_z_ = write_end_ = z0;
    for (int64_t z = bottom; z < z1 + lag; z += together) {
      load_y_ = tile_.near;
      load_z_ = z;
      for (int level = 1; level <= tile_.depth; ++level) {
        const int64_t at = z - level * radius;
        if (at + together > std::max<int64_t>(0, z0 - lag + level * radius) && at < nz)
          stage(level, at, fetching_of(level, z + together));
      }
      load_rows(tile_.grid.ny);
      write_rest();
      write_end_ = std::min(z1, z - lag + together);
    }
    write_rest();
  }

  void tiles(T* rings, int part, int parts) {
    // Lanes beyond the halo are computed too, and must not be slow ones.
    std::fill_n(rings, tile_.size(), T{1});
    tile_.rings = rings;
    const auto& grid = tile_.grid;
    for_each_march(ceil_div(grid.nx, tile_.block_x) * ceil_div(grid.ny, tile_.block_y), grid.nz,
                   int64_t{tile_.depth} * radius, part, parts,
                   [&](int64_t tile, int64_t z0, int64_t z1) { march(tile, z0, z1); });
    cpu::finish_stores(stream_);
  }

  tile_type tile_;
  bool prefetch_, stream_;
  int64_t load_y_ = 0, load_z_ = 0;
  int64_t write_y_ = 0, write_z_ = 0, write_end_ = 0;
  int credit_ = 0;
};

}  // namespace rafter
