#pragma once

#include "rafter/benchmarks/engine/cpu/parts.hpp"
#include "rafter/benchmarks/engine/cpu/staged.hpp"
#include "rafter/benchmarks/engine/cpu/stencil_lines.hpp"
#include "rafter/benchmarks/engine/cpu/write_buffer.hpp"

namespace rafter {

/// The blocked stencil for CPUs. A thread marches a tile through the planes, so that neighbours
/// come from its cache, and prefetches only the leading plane.
///
/// It walks the written field by cache lines rather than by rows, so that any extents can be
/// streamed.
template <class Space, kernel K, class T, bool Left, storage_class S>
class cpu_stencil {
 public:
  static constexpr const traversal* kind = &traversals::blocked;

  static void launch(const Space& space, const operands& args) {
    const cpu_stencil self(args);
    on_each_part<false>(space, args, [&](int part, int parts) { self.tiles(part, parts); });
  }

 private:
  using row_type = stencil_row<K, T, Left, S>;
  using buffer_type = cpu::write_buffer<T, K::info.outputs>;
  static constexpr int line = cpu::line<T>;
  static constexpr bool may_buffer = S == storage_class::rows && K::info.outputs > 0;
  static constexpr int radius = row_type::rx;

  explicit cpu_stencil(const operands& args)
      : grid_(args),
        plane_(grid_.nx * grid_.ny),
        points_(args.points),
        block_x_(std::min(grid_.nx, args.task.tuned(keys::block_x))),
        block_y_(std::min(grid_.ny, args.task.tuned(keys::block_y))),
        head_(S == storage_class::rows ? cpu::to_line(grid_.fields[field_count<K> - 1]) : 0),
        how_(options(args)),
        rows_adjoin_(S != storage_class::rows || grid_.is_linear() ||
                     (row_type::ry > 0 && grid_.has_whole_planes())),
        pairs_planes_(args.task.tuned(keys::unroll_z) != 0 && grid_.is_linear() && head_ == 0 &&
                      block_x_ == grid_.nx && grid_.nx % line == 0 &&
                      grid_.nx >= line + 2 * radius && !how_.buffered) {
    for (int f = 0; f < read_count<K>; ++f) {
      const reach& r = args.task.reaches[f];
      lead_[f] = grid_.of(f).index(0, r.span(2) == 0 ? r.high[1] : 0, r.high[2]);
    }
  }

  line_options options(const operands& args) const {
    const bool aligned = cpu::streams<K, T>(args, head_);
    const bool buffered =
        may_buffer && args.task.tuned(keys::stream) != 0 && (!aligned || outputs_conflict());
    return {args.task.tuned(keys::prefetch) / int64_t{sizeof(T)}, aligned && !buffered, buffered,
            args.task.tuned(keys::unroll_x) != 0, args.task.tuned(keys::unroll_y) != 0};
  }

  /// Whether more outputs start at one place in a page than a first-level cache has ways. That was
  /// seen to matter only where it takes several stores to stream a line.
  bool outputs_conflict() const {
    if (host_vector_bytes == 64) return false;
    const auto place = [](const T* field) {
      return reinterpret_cast<std::uintptr_t>(field) % 4096;
    };
    const auto* outputs = grid_.fields.field + read_count<K>;
    return std::count_if(outputs, outputs + K::info.outputs,
                         [&](const T* field) { return place(field) == place(outputs[0]); }) > 8;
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

  /// How many rows from (y, z) on follow each other in memory, as all their neighbours do.
  RAFTER_HOST_INLINE int64_t rows_alike(int64_t y, int64_t z) const {
    if (!rows_adjoin_ || !grid_.inner_y(y)) return 1;
    if (row_type::ry > 0 || !grid_.inner_z(z)) return grid_.ny - row_type::ry - y;
    return (grid_.nz - row_type::rz - z) * grid_.ny - y;
  }

  void run_buffered(row_type& row, buffer_type& buffer, int64_t x, int64_t end,
                    line_options how) const {
    const int64_t out = row.out;
    for (int k = 0; k < K::info.outputs; ++k)
      row.grid.fields.field[read_count<K> + k] = buffer.room(k);
    for (; x < end; x += buffer.capacity) {
      const int64_t count = std::min<int64_t>(buffer.capacity, end - x);
      row.out = -x;
      row.run_unrolled(x, x + count, how);
      buffer.write(out + x, count);
    }
    row.out = out;
    row.grid.fields = grid_.fields;
  }

  /// The lines of `count` consecutive points from (x, y, z). The thread's next ones lie `next` on.
  void segment(row_type& row, buffer_type& buffer, int64_t x, int64_t y, int64_t z, int64_t count,
               int64_t next) const {
    const int64_t nx = grid_.nx;
    const int64_t start = grid_.point(x, y, z);
    const int64_t end = boundary(start + count);
    const int64_t reach = std::min(how_.ahead, count);
    line_options how = how_;
    int64_t p = boundary(start);
    for (x += p - start; p < end;) {
      carry(x, y, z);
      if (row.first != p - x) row.move_to(y, z);
      const bool computed = !keeps_edges<K> || grid_.inner_row(y, z);
      const bool whole = p + line <= end && ((p - head_) & (line - 1)) == 0;
      const int64_t turn = end - reach;
      how.ahead = p < turn || reach == 0 ? reach : reach + next - count;
      const int64_t stop = p < turn ? std::min(end, turn + line - 1) : end;
      const int64_t clear =
          nx < line + 2 * radius ? 0 : std::min(rows_alike(y, z) * nx, row.clear_of_the_ends());
      const int64_t room = std::min(std::max(clear, x < radius ? 0 : nx - radius) - x, stop - p);
      int64_t done = line;
      if (whole && computed && room >= line) {
        done = room - room % line;
        if (may_buffer && how.buffered) {
          run_buffered(row, buffer, x, x + done, how);
        } else {
          row.run_unrolled(x, x + done, how);
        }
      } else {
        row.template prefetch<line, 0, read_count<K>>(x, how.ahead);
        if (whole && !computed && x + line <= nx) {
          if constexpr (keeps_edges<K>) row.keep_line(x, how.stream);
        } else {
          done = std::min(end, boundary(p + 1)) - p;
          lone_points(x, y, z, done);
        }
      }
      p += done;
      x += done;
    }
  }

  /// Whole rows [y0, y1) of planes z and z + 1.
  void two_planes(row_type& row, buffer_type& buffer, int64_t y0, int64_t y1, int64_t z) const {
    const int64_t nx = grid_.nx;
    const int64_t first = std::clamp<int64_t>(row_type::ry, y0, y1);
    const int64_t last = std::clamp(grid_.ny - row_type::ry, first, y1);
    const auto edge_rows = [&](int64_t begin, int64_t end) {
      for (int64_t plane = z; plane < z + 2 && begin < end; ++plane)
        segment(row, buffer, 0, begin, plane, (end - begin) * nx, 2 * plane_);
    };
    edge_rows(y0, first);
    if (first < last) {
      row.move_to(first, z);
      const int64_t count = (last - first) * nx;
      // The lines in flight are shared between the planes.
      line_options how = how_;
      how.ahead = std::min(round_up(how_.ahead / 2, line), count);
      const int64_t turn = count - how.ahead;
      row.run_two_planes(0, turn, how);
      if (how.ahead > 0) how.ahead += 2 * plane_ - count;
      row.run_two_planes(turn, count, how);
    }
    edge_rows(last, y1);
  }

  RAFTER_HOT_LOOP void march(int64_t x0, int64_t y0, int64_t z0, int64_t z1) const {
    const int64_t width = std::min(block_x_, grid_.nx - x0);
    const int64_t rows = std::min(block_y_, grid_.ny - y0);
    row_type row{grid_};
    buffer_type buffer(grid_.fields.field + read_count<K>);
    std::copy_n(lead_, field_count<K>, row.lead);
    // Whole rows make one segment, and so do whole planes.
    const int64_t together = width == grid_.nx ? rows : 1;
    const int64_t planes = width * together == plane_ && !pairs_planes_ ? z1 - z0 : 1;
    for (int64_t z = z0; z < z1; z += planes) {
      if constexpr (S == storage_class::rows && may_unroll_z(K::info)) {
        if (pairs_planes_ && z > row_type::rz &&
            z + 1 < std::min(z1, grid_.nz - row_type::rz - 1)) {
          two_planes(row, buffer, y0, y0 + rows, z++);
          continue;
        }
      }
      for (int64_t r = 0; r < rows; r += together) {
        const int64_t next = r + together < rows ? grid_.nx : planes * plane_ - r * grid_.nx;
        segment(row, buffer, x0, y0 + r, z, width * together * planes, next);
      }
    }
    buffer.drain();
  }

  void tiles(int part, int parts) const {
    const int64_t across = ceil_div(grid_.nx, block_x_);
    for_each_march(across * ceil_div(grid_.ny, block_y_), grid_.nz, row_type::rz, part, parts,
                   [&](int64_t tile, int64_t z0, int64_t z1) {
                     march(tile % across * block_x_, tile / across * block_y_, z0, z1);
                   });
    cpu::finish_stores(how_.stream || how_.buffered);
  }

  stencil_grid<K, T, Left> grid_;
  int64_t plane_, points_, block_x_, block_y_;
  int64_t head_;  ///< Points before the written field's first whole line.
  line_options how_;
  int64_t lead_[field_count<K>] = {};
  bool rows_adjoin_, pairs_planes_;
};

/// Takes the fields where they lie if it can, and otherwise stages them.
template <class Space, kernel K, class T, bool Left, storage_class S>
struct cpu_blocked {
  static constexpr const traversal* kind = &traversals::blocked;

  static void launch(const Space& space, const operands& args) {
    if constexpr (S == storage_class::rows) {
      cpu_stencil<Space, K, T, Left, S>::launch(space, args);
    } else {
      if constexpr (static_cast<int>(S) >= cpu::line<T>) {
        if (!stages_rows(args.task)) return cpu_stencil<Space, K, T, Left, S>::launch(space, args);
      }
      cpu_staged<Space, K, T, Left, S>::launch(space, args);
    }
  }
};

}  // namespace rafter
