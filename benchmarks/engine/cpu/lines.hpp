#pragma once

#include <algorithm>

#include "rafter/benchmarks/engine/cpu/access.hpp"

namespace rafter {

/// A point, with its offsets in the fields that are read and in the outputs.
struct cursor {
  int64_t point, in, out;

  RAFTER_HOST_INLINE cursor operator+(int64_t n) const { return {point + n, in + n, out + n}; }
};

/// One CPU thread's pointwise work on stretches of points.
template <kernel K, class T>
class line_worker {
 public:
  static constexpr int line = cpu::line<T>;

  line_worker(const operands& args, bool prefetch)
      : kernel_(args.kernel_object<K>()), axes_(args.axes()), fields_(args), prefetch_(prefetch) {}

  /// Elements from `out` to where the outputs start a line.
  RAFTER_HOST_INLINE int64_t to_line(int64_t out) const {
    return cpu::to_line(fields_[K::info.outputs > 0 ? read_count<K> : 0] + out);
  }

  /// `count` points that may be anywhere, with these distances between their elements.
  RAFTER_HOST_INLINE void points(cursor at, int64_t count, int64_t stride = 1,
                                 int64_t out_stride = 1) {
    for (int64_t i = 0; i < count; ++i)
      total_ += one_point({at.point + i, at.in + i * stride, at.out + i * out_stride});
  }

  /// The cache that was fastest to prefetch into, for this many streams.
  static constexpr int usual_level = read_count<K> > 1 && read_count<K> <= 8 ? 2 : 1;

  /// `count` whole lines. Meanwhile prefetches as many, from `ahead` elements further on: in each
  /// field, or else `in_order` of memory from the first.
  template <int Level = usual_level>
  RAFTER_HOST_INLINE void lines(cursor at, int64_t count, bool stream, int64_t ahead,
                                int64_t out_ahead, bool in_order = false) {
    const int64_t in = at.in;
    const int64_t out = at.out;
    const auto one_line = [&](int64_t i,
                              [[maybe_unused]] pack<T, line>& sum) __attribute__((always_inline)) {
      if (prefetch_) fetch<Level>(in + ahead, out + out_ahead, i * line, stream, in_order);
      loaded_point<K, pack<T, line>> point{{axes_, at.point + i * line}};
      // Adding to -0 changes nothing, so the compiler drops that addition.
      point.sum = -0.0;
      RAFTER_UNROLL
      for (int f = 0; f < read_count<K>; ++f)
        point.field[f] = pack<T, line>::load(fields_[f] + in + i * line);
      kernel_.apply(point);
      RAFTER_UNROLL
      for (int f = input_count<K>; f < read_count<K>; ++f)
        point.field[f].store(fields_[f] + in + i * line);
      RAFTER_UNROLL
      for (int f = read_count<K>; f < field_count<K>; ++f)
        cpu::store(fields_[f] + out + i * line, point.field[f], stream);
      if constexpr (has_sum<K>) sum = sum + point.sum;
    };
    int64_t i = 0;
    // Unrolling a long kernel gains nothing, and takes long to compile.
    for (; (has_sum<K> || is_short) && i + chains <= count; i += chains) {
      RAFTER_UNROLL
      for (int c = 0; c < chains; ++c) one_line(i + c, partial_[c]);
      count_terms();
    }
    for (; i < count; ++i) {
      one_line(i, partial_[0]);
      count_terms();
    }
  }

  /// A line of points from interleaved fields.
  template <class Stride>
  RAFTER_HOST_INLINE void gathered_line(int64_t p, Stride stride, int64_t out_stride, bool stream,
                                        int64_t ahead) {
    if (prefetch_) fetch_interleaved(p, stride, true, ahead);
    for (int i = 0; prefetch_ && !stream && i < K::info.outputs; ++i)
      cpu::prefetch<usual_level>(fields_[field_count<K> - 1], (p + ahead) * out_stride + i * line);
    constexpr auto aos = storage_class::interleaved;
    loaded_point<K, pack<T, line>> point{{axes_, p}};
    cpu::load_fields<aos, 0, read_count<K>>(fields_.field, p, stride, point.field);
    kernel_.apply(point);
    cpu::store_fields<aos, K::info.updated>(fields_.field + input_count<K>, p, stride,
                                            point.field + input_count<K>, false);
    cpu::store_fields<aos, K::info.outputs>(fields_.field + read_count<K>, p, out_stride,
                                            point.field + read_count<K>, stream);
    if constexpr (has_sum<K>) {
      partial_[0] = partial_[0] + point.sum;
      count_terms();
    }
  }

  /// The same for plain arithmetic into plain arrays. The compiler's vectoriser turns a scalar body
  /// into whole-vector loads and shuffles, which it shares among the fields.
  template <class Stride>
  RAFTER_HOST_INLINE void interleaved_line(int64_t out, Stride stride, bool stream, int64_t ahead) {
    if (prefetch_) fetch_interleaved(out, stride, stream, ahead);
    alignas(64) T results[field_count<K> + 1][line];
    T* const first = fields_[0] + out * stride;
    RAFTER_SIMD
    for (int l = 0; l < line; ++l) interleaved_point(first + l * stride, results, out, l);
    RAFTER_UNROLL
    for (int f = read_count<K>; f < field_count<K>; ++f) {
      cpu::store(fields_[f] + out, pack<T, line>::load(results[f]), stream);
    }
    if constexpr (has_sum<K>) {
      partial_[0] = partial_[0] + pack<T, line>::load(results[field_count<K>]);
      count_terms();
    }
  }

  RAFTER_HOST_INLINE double sum() {
    if constexpr (has_sum<K>) widen_partials();
    double result = total_;
    for (const double lane : wide_) result += lane;
    return result;
  }

 private:
  /// Independent sums, to hide the latency of an addition.
  static constexpr int chains = 4;
  static constexpr bool is_short =
      K::info.flops > 0 ? K::info.flops < 16 : field_count<K> <= 4 && std::is_empty_v<K>;

  RAFTER_HOST_INLINE T one_point(cursor at) const {
    return apply_to_point<T>(kernel_, linear_place{axes_, at.point}, [&](int f) -> T& {
      return fields_[f][f < read_count<K> ? at.in : at.out];
    });
  }

  RAFTER_HOST_INLINE void interleaved_point(T* stored, T (*results)[line], int64_t first,
                                            int lane) const {
    [[maybe_unused]] const T term = apply_to_point<T>(
        kernel_, linear_place{axes_, first + lane},
        [&](int f) -> T& { return f < read_count<K> ? stored[f] : results[f][lane]; });
    if constexpr (has_sum<K>) results[field_count<K>][lane] = term;
  }

  template <int Level>
  RAFTER_HOST_INLINE void fetch(int64_t in, int64_t out, int64_t i, bool stream,
                                bool in_order) const {
    if (read_count<K> > 1 && in_order) {
      RAFTER_UNROLL
      for (int f = 0; f < read_count<K>; ++f)
        cpu::prefetch<Level>(fields_[0], in + i * read_count<K> + f * line);
    } else {
      RAFTER_UNROLL
      for (int f = 0; f < read_count<K>; ++f) cpu::prefetch<Level>(fields_[f], in + i);
    }
    RAFTER_UNROLL
    for (int f = read_count<K>; f < field_count<K>; ++f) {
      if (!stream) cpu::prefetch<Level>(fields_[f], out + i);
    }
  }

  /// Fetches only lines that hold a field which is read.
  RAFTER_HOST_INLINE void fetch_interleaved(int64_t out, int64_t stride, bool stream,
                                            int64_t ahead) const {
    const int64_t step = read_count<K> > line ? line : std::max<int64_t>(line, stride);
    for (int64_t i = 0; i < line * stride; i += step)
      cpu::prefetch<usual_level>(fields_[0], (out + ahead) * stride + i);
    for (int f = read_count<K>; f < field_count<K> && !stream; ++f)
      cpu::prefetch<usual_level>(fields_[f], out + ahead);
  }

  /// An f32 sum moves to f64 before its rounding errors can grow.
  RAFTER_HOST_INLINE void count_terms() {
    if constexpr (has_sum<K> && sizeof(T) < sizeof(double)) {
      if (++terms_ == 8) widen_partials();
    }
  }

  RAFTER_HOST_INLINE void widen_partials() {
    alignas(64) T lanes[line];
    ((partial_[0] + partial_[1]) + (partial_[2] + partial_[3])).store(lanes);
    for (int l = 0; l < line; ++l) wide_[l] += lanes[l];
    RAFTER_UNROLL
    for (int c = 0; c < chains; ++c) partial_[c] = 0;
    terms_ = 0;
  }

  K kernel_;
  grid_axes axes_;
  field_pointers<K, T> fields_;
  bool prefetch_;
  int terms_ = 0;
  pack<T, line> partial_[chains] = {0, 0, 0, 0};
  double wide_[line] = {};
  double total_ = 0;
};

}  // namespace rafter
