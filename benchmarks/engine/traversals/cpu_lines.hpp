#pragma once

#include <algorithm>

#include "rafter/benchmarks/engine/cpu_memory.hpp"
#include "rafter/benchmarks/engine/operands.hpp"

namespace rafter {

/// One CPU thread's pointwise work on contiguous stretches. Throughout, `in` is an offset into the
/// stored fields and `out` one into the outputs.
template <kernel K, class T>
class line_worker {
 public:
  static constexpr int line = cpu::line<T>;

  line_worker(const operands& args, bool prefetch) : fields_(args), prefetch_(prefetch) {}

  /// Elements from `out` to where the outputs start a line. All arrays share that alignment.
  RAFTER_HOST_INLINE int64_t to_line(int64_t out) const {
    return cpu::to_line(fields_[K::info.outputs > 0 ? read_count<K> : 0] + out);
  }

  /// `count` points that may be anywhere, `stride` apart in the stored fields.
  RAFTER_HOST_INLINE void points(int64_t in, int64_t out, int64_t count, int64_t stride = 1) {
    for (int64_t i = 0; i < count; ++i) total_ += one_point(in + i * stride, out + i);
  }

  /// `count` whole lines. Meanwhile prefetches as many, from `ahead` elements further on.
  template <int Level = 1>
  RAFTER_HOST_INLINE void lines(int64_t in, int64_t out, int64_t count, bool stream, int64_t ahead,
                                int64_t out_ahead) {
    const auto one_line = [&](int64_t i,
                              [[maybe_unused]] pack<T, line>& sum) __attribute__((always_inline)) {
      if (prefetch_) fetch<Level>(in + i * line + ahead, out + i * line + out_ahead, stream);
      loaded_point<K, pack<T, line>> point;
      // Adding to -0 changes nothing, so the compiler drops that addition.
      point.sum = -0.0;
      RAFTER_UNROLL
      for (int f = 0; f < read_count<K>; ++f)
        point.field[f] = pack<T, line>::load(fields_[f] + in + i * line);
      K::apply(point);
      RAFTER_UNROLL
      for (int f = input_count<K>; f < read_count<K>; ++f)
        point.field[f].store(fields_[f] + in + i * line);
      RAFTER_UNROLL
      for (int f = read_count<K>; f < field_count<K>; ++f)
        cpu::store(fields_[f] + out + i * line, point.field[f], stream);
      if constexpr (has_sum<K>) sum = sum + point.sum;
    };
    int64_t i = 0;
    for (; i + chains <= count; i += chains) {
      RAFTER_UNROLL
      for (int c = 0; c < chains; ++c) one_line(i + c, partial_[c]);
      count_terms();
    }
    for (; i < count; ++i) {
      one_line(i, partial_[0]);
      count_terms();
    }
  }

  /// A line of the outputs from interleaved fields. The compiler's vectoriser turns a scalar body
  /// into whole-vector loads and shuffles, which it shares among the fields.
  template <class Stride>
  RAFTER_HOST_INLINE void interleaved_line(int64_t out, Stride stride, bool stream, int64_t ahead) {
    if (prefetch_) fetch_interleaved(out, stride, stream, ahead);
    alignas(64) T results[field_count<K> + 1][line];
    T* const first = fields_[0] + out * stride;
    RAFTER_SIMD
    for (int l = 0; l < line; ++l) interleaved_point(first + l * stride, results, l);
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

  RAFTER_HOST_INLINE T one_point(int64_t in, int64_t out) const {
    loaded_point<K, pack<T>> point{};
    RAFTER_UNROLL
    for (int f = 0; f < read_count<K>; ++f) point.field[f] = fields_[f][in];
    K::apply(point);
    RAFTER_UNROLL
    for (int f = input_count<K>; f < field_count<K>; ++f) {
      fields_[f][f < read_count<K> ? in : out] = point.field[f].lane(0);
    }
    return point.sum.lane(0);
  }

  RAFTER_HOST_INLINE static void interleaved_point(T* stored, T (*results)[line], int lane) {
    loaded_point<K, pack<T>> point{};
    RAFTER_UNROLL
    for (int f = 0; f < read_count<K>; ++f) point.field[f] = stored[f];
    K::apply(point);
    RAFTER_UNROLL
    for (int f = input_count<K>; f < field_count<K>; ++f) {
      (f < read_count<K> ? stored[f] : results[f][lane]) = point.field[f].lane(0);
    }
    if constexpr (has_sum<K>) results[field_count<K>][lane] = point.sum.lane(0);
  }

  template <int Level>
  RAFTER_HOST_INLINE void fetch(int64_t in, int64_t out, bool stream) const {
    RAFTER_UNROLL
    for (int f = 0; f < field_count<K>; ++f) {
      if (f < read_count<K> || !stream)
        cpu::prefetch<Level>(fields_[f], f < read_count<K> ? in : out);
    }
  }

  /// Fetches only lines that hold a field which is read.
  RAFTER_HOST_INLINE void fetch_interleaved(int64_t out, int64_t stride, bool stream,
                                            int64_t ahead) const {
    const int64_t step = std::max<int64_t>(line, stride);
    for (int64_t i = 0; i < line * stride; i += step)
      cpu::prefetch(fields_[0], (out + ahead) * stride + i);
    for (int f = read_count<K>; f < field_count<K> && !stream; ++f)
      cpu::prefetch(fields_[f], out + ahead);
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

  field_pointers<K, T> fields_;
  bool prefetch_;
  int terms_ = 0;
  pack<T, line> partial_[chains] = {0, 0, 0, 0};
  double wide_[line] = {};
  double total_ = 0;
};

}  // namespace rafter
