#pragma once

#include "rafter/benchmarks/engine/cpu/lines.hpp"
#include "rafter/benchmarks/engine/cpu/parts.hpp"
#include "rafter/model/tuning.hpp"

namespace rafter {

/// The storage that a pointwise traversal is compiled for.
enum class pointwise_storage {
  runs,           ///< Any but AoS.
  plain_outputs,  ///< Any for the fields that are read, and plain arrays for the outputs.
  any,
};

/// The tuned pointwise traversal for CPUs: each thread streams through its own stretch of points,
/// a line of the outputs at a time.
template <class Space, kernel K, class T, pointwise_storage Storage>
struct cpu_pointwise {
  static constexpr const traversal* kind = &traversals::streamed;
  static constexpr int line = cpu::line<T>;

  using worker = line_worker<K, T>;

  static void launch(const Space& space, const operands& args) {
    on_each_part<has_sum<K>>(space, args, [&](int part, int parts) {
      if constexpr (Storage != pointwise_storage::runs) {
        // The usual number of fields is worth a loop of its own.
        constexpr int64_t usual =
            std::max(Storage == pointwise_storage::any ? 1 : 3, read_count<K>);
        const int64_t stride = args.of(fixed_fields).stride;
        if (args.in_records() && stride == usual)
          return interleaved(args, part, parts, std::integral_constant<int64_t, usual>());
        if (args.in_records()) return interleaved(args, part, parts, stride);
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

  RAFTER_HOT_LOOP static double runs(const operands& args, int part, int parts) {
    const int64_t distance = args.task.tuned(keys::prefetch) / int64_t{sizeof(T)};
    const int64_t run = args.task.run;
    const bool several = run < args.points;
    const int64_t gap = several ? args.of(fixed_fields).gap() : 0;
    const int64_t out_gap = several ? args.of(output_fields).gap() : 0;
    worker work(args, distance > 0);

    const bool short_runs = several && run <= short_run_bytes / int64_t{sizeof(T)};
    const int64_t head = short_runs ? 0 : work.to_line(0);
    const bool stream = cpu::streams<K, T>(args, head);
    // The same field `distance` points on is `near` elements away, or a gap more in a run's last
    // `turn`.
    const int64_t near = distance + distance / run * gap;
    const int64_t out_near = distance + distance / run * out_gap;
    const int64_t turn = several ? distance % run : 0;

    // Runs of a few fields are best fetched as the one stream that they are, a set of runs ahead.
    const bool in_order =
        several && run + gap == run * read_count<K> && (run + gap) * sizeof(T) <= 64 * 1024;
    const int64_t next_runs = (run > line ? run + gap : 0) + distance;

    const stretch mine = stretch_of(args.points, head, part, parts);
    const int64_t earlier_runs = mine.begin / run;
    const cursor first{mine.begin, mine.begin + earlier_runs * gap,
                       mine.begin + earlier_runs * out_gap};
    const int64_t first_left = run - mine.begin % run;
    for (int64_t sweep = args.task.tuned(keys::sweeps); sweep > 0; --sweep) {
      int64_t left = first_left;
      for (cursor at = first; at.point < mine.end;) {
        int64_t count = std::min(left, mine.end - at.point);
        const int64_t past_line = (at.point - head) & (line - 1);
        if (past_line == 0 && count >= line) {
          int64_t ahead = next_runs + (run - left) * (read_count<K> - 1);
          const bool wraps = left <= turn;
          if (!in_order) {
            if (!wraps) count = std::min(count, round_up(left - turn, line));
            ahead = wraps ? near + gap : near;
          }
          count &= -line;
          work.lines(at, count / line, stream, ahead, wraps ? out_near + out_gap : out_near,
                     in_order);
        } else {
          count = std::min(count, line - past_line);
          work.points(at, count);
        }
        at = at + count;
        left -= count;
        if (left == 0) {
          at.in += gap;
          at.out += out_gap;
          left = run;
        }
      }
      cpu::finish_stores(stream);
    }
    return work.sum();
  }

  /// Interleaved fields are one stream, and a core's prefetchers need a few to keep memory busy.
  /// So the stretch is cut into `ways`, which are taken in turn.
  template <class Stride>
  RAFTER_HOT_LOOP static double interleaved(const operands& args, int part, int parts,
                                            Stride stride) {
    const int64_t distance = args.task.tuned(keys::prefetch) / int64_t{sizeof(T)};
    worker work(args, distance > 0);
    const int64_t out_stride = K::info.outputs > 0 ? args.of(output_fields).stride : 1;
    const int64_t head = out_stride == 1 ? work.to_line(0) : 0;
    const bool stream = cpu::streams<K, T>(args, head);
    const int64_t ahead = ceil_div(distance * read_count<K>, stride);

    const auto [begin, first, last, end] = stretch_of(args.points, head, part, parts);
    const int64_t ways = args.task.tuned(keys::ways);
    const int64_t length = (last - first) / ways / line * line;
    const int64_t rest = first + ways * length;
    for (int64_t sweep = args.task.tuned(keys::sweeps); sweep > 0; --sweep) {
      work.points({begin, begin * stride, begin * out_stride}, first - begin, stride, out_stride);
      for (int64_t p = first; p < first + length; p += line) {
        for (int64_t w = 0; w < ways; ++w) {
          if constexpr (Storage == pointwise_storage::any) {
            work.gathered_line(p + w * length, stride, out_stride, stream, ahead);
          } else {
            work.interleaved_line(p + w * length, stride, stream, ahead);
          }
        }
      }
      work.points({rest, rest * stride, rest * out_stride}, end - rest, stride, out_stride);
      cpu::finish_stores(stream);
    }
    return work.sum();
  }
};

}  // namespace rafter
