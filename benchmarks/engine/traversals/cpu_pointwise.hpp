#pragma once

#include "rafter/benchmarks/engine/traversals/cpu_lines.hpp"
#include "rafter/benchmarks/engine/traversals/cpu_parts.hpp"
#include "rafter/model/tuning.hpp"

namespace rafter {

/// The tuned pointwise traversal for CPUs: each thread streams through its own stretch of points,
/// a line of the outputs at a time. `AnyLayout` also compiles the paths for interleaved fields.
template <class Space, kernel K, class T, bool AnyLayout>
struct cpu_pointwise {
  static constexpr traversal_kind kind = traversal_kind::streamed;
  static constexpr int line = cpu::line<T>;

  using worker = line_worker<K, T>;

  static void launch(const Space& space, const operands& args) {
    on_each_part<has_sum<K>>(space, args, [&](int part, int parts) {
      if constexpr (AnyLayout) {
        // The usual number of fields is worth a loop of its own.
        constexpr int64_t usual = std::max(3, read_count<K>);
        const bool aos = args.map.run == 1 && !args.task.contiguous();
        if (aos && args.map.stride == usual) {
          return interleaved(args, part, parts, std::integral_constant<int64_t, usual>());
        }
        if (aos) return interleaved(args, part, parts, args.map.stride);
      }
      return runs(args, part, parts);
    });
  }

 private:
  /// A thread's points: [begin, first) and [last, end) are parts of lines.
  struct stretch {
    int64_t begin, first, last, end;
  };

  static stretch stretch_of(int64_t points, int64_t head, int part, int parts) {
    head = std::min(head, points);
    const int64_t lines = (points - head) / line;
    const int64_t first = head + share_begin(lines, part, parts) * line;
    const int64_t last = head + share_begin(lines, part + 1, parts) * line;
    return {part == 0 ? 0 : first, first, last, part + 1 == parts ? points : last};
  }

  [[gnu::flatten, gnu::noinline]] static double runs(const operands& args, int part, int parts) {
    const int64_t distance = args.task.tuned("prefetch") / int64_t{sizeof(T)};
    const field_map map = args.task.contiguous() ? field_map{args.points, 0, 0, 0, 1} : args.map;
    worker work(args, distance > 0);

    const bool short_runs =
        map.run < args.points && map.run <= short_run_bytes / int64_t{sizeof(T)};
    const int64_t head = short_runs ? 0 : work.to_line(0);
    const bool stream = args.task.tuned("stream") != 0;
    // The same field `distance` points on is `near` elements away, or a gap more in a run's last
    // `turn`.
    const int64_t gap = map.stride - map.run;
    const int64_t near = distance + distance / map.run * gap;
    const int64_t turn = map.run < args.points ? distance % map.run : 0;

    const stretch mine = stretch_of(args.points, head, part, parts);
    const int64_t first_in = map.offset(mine.begin, 0);
    const int64_t first_left = map.run - mine.begin % map.run;
    for (int64_t sweep = args.task.tuned("sweeps", 1); sweep > 0; --sweep) {
      int64_t in = first_in;
      int64_t left = first_left;
      for (int64_t p = mine.begin; p < mine.end;) {
        int64_t count = std::min(left, mine.end - p);
        const int64_t past_line = (p - head) & (line - 1);
        if (past_line == 0 && count >= line) {
          const bool wraps = left <= turn;
          count = (wraps ? count : std::min(count, round_up(left - turn, line))) & -line;
          work.lines(in, p, count / line, stream, wraps ? near + gap : near, distance);
        } else {
          count = std::min(count, line - past_line);
          work.points(in, p, count);
        }
        p += count;
        in += count;
        left -= count;
        if (left == 0) {
          in += gap;
          left = map.run;
        }
      }
      cpu::finish_stores(stream);
    }
    return work.sum();
  }

  /// Interleaved fields are one stream, and a core's prefetchers need a few to keep memory busy.
  /// So the stretch is cut into `ways`, which are taken in turn.
  template <class Stride>
  [[gnu::flatten, gnu::noinline]] static double interleaved(const operands& args, int part,
                                                            int parts, Stride stride) {
    const int64_t distance = args.task.tuned("prefetch") / int64_t{sizeof(T)};
    const bool stream = args.task.tuned("stream") != 0;
    worker work(args, distance > 0);
    const int64_t ahead = ceil_div(distance * read_count<K>, stride);

    const auto [begin, first, last, end] = stretch_of(args.points, work.to_line(0), part, parts);
    const int64_t ways = args.task.tuned("ways", 1);
    const int64_t length = (last - first) / ways / line * line;
    const int64_t rest = first + ways * length;
    for (int64_t sweep = args.task.tuned("sweeps", 1); sweep > 0; --sweep) {
      work.points(begin * stride, begin, first - begin, stride);
      for (int64_t p = first; p < first + length; p += line) {
        for (int64_t w = 0; w < ways; ++w)
          work.interleaved_line(p + w * length, stride, stream, ahead);
      }
      work.points(rest * stride, rest, end - rest, stride);
      cpu::finish_stores(stream);
    }
    return work.sum();
  }
};

}  // namespace rafter
