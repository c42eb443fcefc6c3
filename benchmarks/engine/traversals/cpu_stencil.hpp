#pragma once

#include "rafter/benchmarks/engine/cpu_memory.hpp"
#include "rafter/benchmarks/engine/traversals/cpu_parts.hpp"
#include "rafter/benchmarks/engine/traversals/cpu_tiles.hpp"
#include "rafter/benchmarks/engine/traversals/stencil_grid.hpp"

namespace rafter {

/// The blocked stencil for CPUs. A thread marches a tile through the planes, so that neighbours
/// come from its cache, and prefetches only the leading plane.
///
/// It walks the written field by cache lines rather than by rows, so that any extents can be
/// streamed. A line that holds the end of one row and the start of the next is computed whole, and
/// its edge lanes are then mended. `Stride` is the distance between a field's points.
template <class Space, kernel K, class T, bool Left, int Stride>
class cpu_stencil {
 public:
  static constexpr traversal_kind kind = traversal_kind::blocked;

  static void launch(const Space& space, const operands& args) {
    const cpu_stencil self(args);
    on_each_part<false>(space, args, [&](int part, int parts) { self.tiles(part, parts); });
  }

 private:
  static constexpr int line = cpu::line<T>;
  static constexpr int radius = radius_of<K>;
  /// Long kernels take more points at once: each weight is loaded once for them all.
  static constexpr int wide = K::info.flops > 32 && Stride == 1 ? 2 * line : line;

  static constexpr bool may_stream = Stride == 1 && K::info.outputs > 0;

  explicit cpu_stencil(const operands& args)
      : grid_(args),
        plane_(grid_.nx * grid_.ny),
        points_(args.points),
        block_x_(std::min(grid_.nx, args.task.tuned("block_x"))),
        block_y_(std::min(grid_.ny, args.task.tuned("block_y", 1))),
        head_(Stride == 1 ? cpu::to_line(grid_.fields[field_count<K> - 1]) : 0),
        distance_(args.task.tuned("prefetch") / int64_t{sizeof(T)}),
        stream_(args.task.tuned("stream") != 0) {
    int64_t furthest = 0;
    for (int f = 0; f < read_count<K>; ++f) {
      const auto& high = args.task.reaches[f].high;
      lead_[f] = high[2] * plane_;
      furthest = std::max(furthest, lead_[f]);
    }
    if (Stride > 1) lead_[0] = furthest;
    // Outputs in one view need not share their alignment.
    for (int f = read_count<K>; f < field_count<K>; ++f) {
      stream_ = stream_ && cpu::to_line(grid_.fields[f]) == head_;
    }
  }

  /// Neighbours of N points. With `Seam`, a row ends before lane `cut`, which may lie outside them.
  template <int N, bool Seam>
  struct source {
    const field_pointers<K, T>& fields;
    int64_t p, row, plane;
    T cut;

    template <int Field, int D0, int D1, int D2>
    RAFTER_INLINE pack<T, N> at() const {
      const T* from = fields[Field] + (p + D1 * row + D2 * plane + D0) * Stride;
      const auto value = pack<T, N>::template load<Stride>(from);
      if constexpr (Seam && D0 > 0 && !keeps_edges<K>) {
        return value.with_lanes(cut - D0, cut, at<Field, D0 - 1, D1, D2>());
      } else if constexpr (Seam && D0 < 0 && !keeps_edges<K>) {
        return value.with_lanes(cut, cut - D0, at<Field, D0 + 1, D1, D2>());
      } else {
        return value;
      }
    }
  };

  template <int N>
  RAFTER_HOST_INLINE void store(int f, int64_t p, const pack<T, N>& value, bool stream) const {
    if constexpr (Stride == 1) {
      cpu::store(grid_.fields[f] + p, value, stream && f >= read_count<K>);
    } else {
      value.template store<Stride>(grid_.fields[f] + p * Stride);
    }
  }

  template <int N>
  RAFTER_HOST_INLINE pack<T, N> kept(int f, int64_t p) const {
    return pack<T, N>::template load<Stride>(grid_.fields[kept_source<K>(f)] + p * Stride);
  }

  template <int N>
  RAFTER_HOST_INLINE void prefetch(int64_t p, bool stream) const {
    if (distance_ == 0) return;
    RAFTER_UNROLL
    for (int i = 0; i < N * Stride; i += line) {
      RAFTER_UNROLL
      for (int f = 0; f < (Stride == 1 ? field_count<K> : 1); ++f) {
        if (f < read_count<K> || !stream)
          cpu::prefetch(grid_.fields[f], (p + lead_[f]) * Stride + i);
      }
    }
  }

  template <int N, bool Seam>
  RAFTER_HOST_INLINE void compute(int64_t p, int64_t cut, bool stream) const {
    const source<N, Seam> from{grid_.fields, p, grid_.nx, plane_, static_cast<T>(cut)};
    auto point = evaluate<K, Left, pack<T, N>>(from);
    RAFTER_UNROLL
    for (int f = input_count<K>; f < field_count<K>; ++f) {
      if constexpr (Seam && keeps_edges<K>) {
        point.field[f] =
            point.field[f].with_lanes(from.cut - radius, from.cut + radius, kept<N>(f, p));
      }
      store<N>(f, p, point.field[f], stream);
    }
  }

  /// The hot loop. In a function of its own it has all the registers.
  template <bool Stream>
  [[gnu::flatten, gnu::noinline]] void interior(int64_t p, int64_t end, int64_t ahead) const {
    // A local copy, which stores through the fields cannot alias.
    const cpu_stencil self = *this;
    for (; p < end; p += wide) {
      self.template prefetch<wide>(p + ahead, Stream);
      self.template compute<wide, false>(p, 0, Stream);
    }
  }

  /// The first line boundary from point p on. Lines belong to the tile that holds their start.
  int64_t boundary(int64_t p) const {
    return p == 0 ? 0 : std::min(points_, p + ((head_ - p) & (line - 1)));
  }

  [[gnu::noinline]] void slow_points(int64_t x, int64_t y, int64_t z, int64_t count) const {
    for (; count > 0; --count, ++x) {
      carry(x, y, z);
      grid_.any_point(x, y, z);
    }
  }

  RAFTER_HOST_INLINE void carry(int64_t& x, int64_t& y, int64_t& z) const {
    for (; x >= grid_.nx; x -= grid_.nx) {
      if (++y == grid_.ny) {
        y = 0;
        ++z;
      }
    }
  }

  /// The lines of `count` consecutive points from (x, y, z). The thread's next ones lie `next` on.
  RAFTER_HOST_INLINE void segment(int64_t x, int64_t y, int64_t z, int64_t count,
                                  int64_t next) const {
    const int64_t nx = grid_.nx;
    const int64_t start = z * plane_ + y * nx + x;
    const int64_t end = boundary(start + count);
    const int64_t reach = std::min(distance_, count);
    int64_t p = boundary(start);
    for (x += p - start; p < end;) {
      carry(x, y, z);
      const bool inner = grid_.inner_row(y, z);
      const bool whole = p + line <= end && ((p - head_) & (line - 1)) == 0;
      const int64_t turn = end - reach;
      const int64_t ahead = p < turn ? reach : reach + next - count;
      const int64_t stop = p < turn ? std::min(end, turn + wide - 1) : end;
      const int64_t room = std::min(nx - radius - x, stop - p);
      const int64_t from = p;

      if (whole && inner && x >= radius && room >= wide) {
        p += room - room % wide;
        stream_ ? interior<may_stream>(from, p, ahead) : interior<false>(from, p, ahead);
      } else if (whole && inner && nx >= line + 2 * radius &&
                 (x + line <= nx ||
                  grid_.inner_row(grid_.ny == 1 ? y : y + 1, grid_.ny == 1 ? z + 1 : z))) {
        prefetch<line>(p + ahead, stream_);
        compute<line, true>(p, x < radius ? -x : nx - x, stream_);
        p += line;
      } else if (whole && !inner && keeps_edges<K> && x + line <= nx) {
        prefetch<line>(p + ahead, stream_);
        for (int f = read_count<K>; f < field_count<K>; ++f)
          store<line>(f, p, kept<line>(f, p), stream_);
        p += line;
      } else {
        prefetch<line>(p + ahead, stream_);
        p = std::min(end, boundary(p + 1));
        slow_points(x, y, z, p - from);
      }
      x += p - from;
    }
  }

  [[gnu::flatten, gnu::noinline]] void march(int64_t x0, int64_t y0, int64_t z0, int64_t z1) const {
    const int64_t width = std::min(block_x_, grid_.nx - x0);
    const int64_t rows = std::min(block_y_, grid_.ny - y0);
    // Whole rows make one segment a plane.
    const int64_t together = width == grid_.nx ? rows : 1;
    for (int64_t z = z0; z < z1; ++z) {
      for (int64_t r = 0; r < rows; r += together) {
        const int64_t next = r + together < rows ? grid_.nx : plane_ - r * grid_.nx;
        segment(x0, y0 + r, z, width * together, next);
      }
    }
  }

  void tiles(int part, int parts) const {
    const int64_t across = ceil_div(grid_.nx, block_x_);
    for_each_march(across * ceil_div(grid_.ny, block_y_), grid_.nz, radius, part, parts,
                   [&](int64_t tile, int64_t z0, int64_t z1) {
                     march(tile % across * block_x_, tile / across * block_y_, z0, z1);
                   });
    cpu::finish_stores(stream_);
  }

  stencil_grid<K, T, Left> grid_;
  int64_t plane_, points_, block_x_, block_y_;
  int64_t head_;  ///< Points before the written field's first whole line.
  int64_t distance_;
  int64_t lead_[field_count<K>] = {};  ///< Points to the furthest plane that is read of each field.
  bool stream_;
};

}  // namespace rafter
