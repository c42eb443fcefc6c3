#pragma once

#include "rafter/benchmarks/engine/traversals/cpu_parts.hpp"
#include "rafter/benchmarks/engine/traversals/cpu_stencil_lines.hpp"
#include "rafter/benchmarks/engine/traversals/cpu_tiles.hpp"

namespace rafter {

/// The blocked stencil for CPUs. A thread marches a tile through the planes, so that neighbours
/// come from its cache, and prefetches only the leading plane.
///
/// It walks the written field by cache lines rather than by rows, so that any extents can be
/// streamed.
template <class Space, kernel K, class T, bool Left, storage_class S>
class cpu_stencil {
 public:
  static constexpr traversal_kind kind = traversal_kind::blocked;

  static void launch(const Space& space, const operands& args) {
    const cpu_stencil self(args);
    on_each_part<false>(space, args, [&](int part, int parts) { self.tiles(part, parts); });
  }

 private:
  using row_type = stencil_row<K, T, Left, S>;
  static constexpr int line = cpu::line<T>;
  static constexpr int wide = row_type::wide;
  static constexpr int radius = row_type::rx;

  explicit cpu_stencil(const operands& args)
      : grid_(args),
        plane_(grid_.nx * grid_.ny),
        points_(args.points),
        block_x_(std::min(grid_.nx, args.task.tuned("block_x"))),
        block_y_(std::min(grid_.ny, args.task.tuned("block_y", 1))),
        head_(S == storage_class::rows ? cpu::to_line(grid_.fields[field_count<K> - 1]) : 0),
        distance_(args.task.tuned("prefetch") / int64_t{sizeof(T)}),
        stream_(cpu::streams<K, T>(args, head_)),
        rows_adjoin_(S != storage_class::rows || grid_.is_linear()) {
    for (int f = 0; f < read_count<K>; ++f) {
      const reach r =
          S == storage_class::interleaved ? args.task.widest_reach() : args.task.reaches[f];
      lead_[f] = grid_.of(f).index(0, r.span(2) == 0 ? r.high[1] : 0, r.high[2]);
    }
  }

  /// The first line boundary from point p on. Lines belong to the tile that holds their start.
  int64_t boundary(int64_t p) const {
    return p == 0 ? 0 : std::min(points_, p + ((head_ - p) & (line - 1)));
  }

  RAFTER_HOST_INLINE void carry(int64_t& x, int64_t& y, int64_t& z) const {
    for (; x >= grid_.nx; x -= grid_.nx) {
      if (++y == grid_.ny) {
        y = 0;
        ++z;
      }
    }
  }

  [[gnu::noinline]] void lone_points(int64_t x, int64_t y, int64_t z, int64_t count) const {
    for (; count > 0; --count, ++x) {
      carry(x, y, z);
      grid_.lone_point(x, y, z);
    }
  }

  /// Whether the next row follows this one in memory, and so do all their neighbours.
  RAFTER_HOST_INLINE bool like_the_next(int64_t y, int64_t z) const {
    if (!rows_adjoin_ || !grid_.inner_y(y)) return false;
    return y + 1 < grid_.ny ? grid_.inner_y(y + 1) : grid_.inner_z(z) && grid_.inner_row(0, z + 1);
  }

  /// The lines of `count` consecutive points from (x, y, z). The thread's next ones lie `next` on.
  void segment(row_type& row, int64_t x, int64_t y, int64_t z, int64_t count, int64_t next) const {
    const int64_t nx = grid_.nx;
    const int64_t start = grid_.point(x, y, z);
    const int64_t end = boundary(start + count);
    const int64_t reach = std::min(distance_, count);
    int64_t p = boundary(start);
    for (x += p - start; p < end;) {
      carry(x, y, z);
      if (row.first != p - x) row.move_to(y, z);
      const bool computed = !keeps_edges<K> || grid_.inner_row(y, z);
      const bool whole = p + line <= end && ((p - head_) & (line - 1)) == 0;
      const int64_t turn = end - reach;
      const int64_t ahead = p < turn || reach == 0 ? reach : reach + next - count;
      const int64_t stop = p < turn ? std::min(end, turn + wide - 1) : end;
      const int64_t room = std::min(nx - radius - x, stop - p);
      int64_t done = line;
      if (whole && computed && x >= radius && room >= wide) {
        done = room - room % wide;
        row.interior(x, x + done, ahead, stream_);
      } else {
        if (ahead != 0) row.template prefetch<line>(x + ahead, stream_);
        if (whole && computed && nx >= line + 2 * radius &&
            (x + line <= nx || like_the_next(y, z)) && row.clear_of_the_ends()) {
          row.seam(x, x < radius ? -x : nx - x, stream_);
        } else if (whole && !computed && x + line <= nx) {
          if constexpr (keeps_edges<K>) row.keep_line(x, stream_);
        } else {
          done = std::min(end, boundary(p + 1)) - p;
          lone_points(x, y, z, done);
        }
      }
      p += done;
      x += done;
    }
  }

  RAFTER_HOT_LOOP void march(int64_t x0, int64_t y0, int64_t z0, int64_t z1) const {
    const int64_t width = std::min(block_x_, grid_.nx - x0);
    const int64_t rows = std::min(block_y_, grid_.ny - y0);
    // Whole rows make one segment a plane.
    const int64_t together = width == grid_.nx ? rows : 1;
    row_type row{grid_};
    std::copy_n(lead_, field_count<K>, row.lead);
    for (int64_t z = z0; z < z1; ++z) {
      for (int64_t r = 0; r < rows; r += together) {
        const int64_t next = r + together < rows ? grid_.nx : plane_ - r * grid_.nx;
        segment(row, x0, y0 + r, z, width * together, next);
      }
    }
  }

  void tiles(int part, int parts) const {
    const int64_t across = ceil_div(grid_.nx, block_x_);
    for_each_march(across * ceil_div(grid_.ny, block_y_), grid_.nz, row_type::rz, part, parts,
                   [&](int64_t tile, int64_t z0, int64_t z1) {
                     march(tile % across * block_x_, tile / across * block_y_, z0, z1);
                   });
    cpu::finish_stores(stream_);
  }

  stencil_grid<K, T, Left> grid_;
  int64_t plane_, points_, block_x_, block_y_;
  int64_t head_;  ///< Points before the written field's first whole line.
  int64_t distance_;
  int64_t lead_[field_count<K>] = {};
  bool stream_, rows_adjoin_;
};

}  // namespace rafter
