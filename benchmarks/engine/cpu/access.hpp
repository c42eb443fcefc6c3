#pragma once

#include "rafter/benchmarks/engine/cpu/memory.hpp"
#include "rafter/benchmarks/engine/cpu/shuffles.hpp"
#include "rafter/benchmarks/engine/grid/operands.hpp"

namespace rafter::cpu {

// Packs of neighbouring points in each class of storage. `stride` is the layout's, from one run of
// a field to the next.

template <storage_class S>
RAFTER_INLINE int64_t offset(int64_t point, int64_t stride) {
  if constexpr (in_blocks<S>) {
    constexpr int shift = std::countr_zero(static_cast<unsigned>(S));
    return (point >> shift) * stride + (point & ((1 << shift) - 1));
  } else {
    return S == storage_class::rows ? point : point * stride;
  }
}

/// Whether N points that start a line lie in several blocks.
template <storage_class S, int N>
inline constexpr bool spans_blocks = in_blocks<S> && static_cast<int>(S) < N;

template <storage_class S, int N, class T>
RAFTER_INLINE pack<T, N> load(const T* field, int64_t point, int64_t stride) {
  const T* from = field + offset<S>(point, stride);
  if constexpr (S == storage_class::interleaved) {
    return pack<T, N>::gather(from, stride);
  } else if constexpr (spans_blocks<S, N>) {
    return pack<T, N>::of_lanes([&](int l) { return field[offset<S>(point + l, stride)]; });
  } else {
    constexpr int block = static_cast<int>(S);
    const auto value = pack<T, N>::load(from);
    const int64_t here = block - (point & (block - 1));
    if (S == storage_class::rows || here >= N) return value;
    return value.with_lanes(static_cast<T>(here), N, pack<T, N>::load(from + stride - block));
  }
}

/// Fields `First` up to `Last` at a line of points. Records of `Last` fields are transposed.
template <storage_class S, int First, int Last, class T, int N>
RAFTER_HOST_INLINE void load_fields(T* const* fields, int64_t point, int64_t stride,
                                    pack<T, N>* values) {
  if constexpr (S == storage_class::interleaved && Last > First) {
    if (stride == Last) {
      pack<T, N> all[Last];
      read_records<Last>(fields[First] - First + point * Last, all);
      RAFTER_UNROLL
      for (int f = First; f < Last; ++f) values[f] = all[f];
      return;
    }
  }
  RAFTER_UNROLL
  for (int f = First; f < Last; ++f) {
    values[f] = S == storage_class::interleaved || spans_blocks<S, N>
                    ? load<S, N>(fields[f], point, stride)
                    : pack<T, N>::load(fields[f] + offset<S>(point, stride));
  }
}

/// Stores `Count` fields at a line of points. To be streamed they must start lines of memory, and
/// interleaved ones must be all that their layout holds.
template <storage_class S, int Count, class T, int N>
RAFTER_HOST_INLINE void store_fields(T* const* fields, int64_t point, int64_t stride,
                                     const pack<T, N>* values, bool stream) {
  const int64_t at = offset<S>(point, stride);
  if constexpr (spans_blocks<S, N>) {
    for (int n = 0; n < Count * N; ++n)
      fields[n / N][offset<S>(point + n % N, stride)] = values[n / N].lane(n % N);
  } else if constexpr (S != storage_class::interleaved) {
    RAFTER_UNROLL
    for (int f = 0; f < Count; ++f) store(fields[f] + at, values[f], stream);
  } else if constexpr (Count > 0) {
    if (stride == Count) {
      pack<T, N> records[Count];
      make_records<Count>(values, records);
      RAFTER_UNROLL
      for (int f = 0; f < Count; ++f) store(fields[0] + at + f * N, records[f], stream);
    } else {
      RAFTER_UNROLL
      for (int l = 0; l < N; ++l) {
        RAFTER_UNROLL
        for (int f = 0; f < Count; ++f) fields[0][at + l * stride + f] = values[f].lane(l);
      }
    }
  }
}

/// Whether the outputs can bypass the caches, in lines of points from `head` on.
template <kernel K, class T>
bool streams(const operands& args, int64_t head) {
  constexpr int outputs = K::info.outputs;
  if (outputs == 0 || args.task.tuned(keys::stream) == 0) return false;
  const field_descriptor& out = args.of(output_fields);
  const auto starts_line = [&](int k, int64_t at) {
    return to_line(static_cast<T*>(args.field[read_count<K> + k].data) + at) == 0;
  };
  if (out.run == 1 && out.stride > 1)
    return out.stride == outputs && starts_line(0, head * outputs);
  bool all = out.run >= args.points || out.gap() % line<T> == 0;
  for (int k = 0; k < outputs; ++k) all = all && starts_line(k, head);
  return all;
}

}  // namespace rafter::cpu
