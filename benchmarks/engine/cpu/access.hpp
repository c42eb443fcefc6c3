#pragma once

#include "rafter/benchmarks/engine/cpu/memory.hpp"
#include "rafter/benchmarks/engine/grid/operands.hpp"
#include "rafter/layouts/aosoa.hpp"

namespace rafter::cpu {

// Packs of neighbouring points in each class of storage. `stride` is the layout's, from one run of
// a field to the next.

inline constexpr int block = aosoa_width<Kokkos::HostSpace>;

template <storage_class S>
RAFTER_INLINE int64_t offset(int64_t point, int64_t stride) {
  static_assert(block == 16);
  if constexpr (S == storage_class::blocks)
    return (point >> 4) * stride + (point & (block - 1));
  else
    return S == storage_class::rows ? point : point * stride;
}

template <storage_class S, int N, class T>
RAFTER_INLINE pack<T, N> load(const T* field, int64_t point, int64_t stride) {
  const T* from = field + offset<S>(point, stride);
  if constexpr (S == storage_class::interleaved) {
    return pack<T, N>::gather(from, stride);
  } else {
    const auto value = pack<T, N>::load(from);
    const int64_t here = block - (point & (block - 1));
    if (S == storage_class::rows || here >= N) return value;
    return value.with_lanes(static_cast<T>(here), N, pack<T, N>::load(from + stride - block));
  }
}

/// Stores `Count` fields at points that lie in one block. To be streamed they must start lines, and
/// interleaved ones must be all that their layout holds.
template <storage_class S, int Count, class T, int N>
RAFTER_HOST_INLINE void store_fields(T* const* fields, int64_t point, int64_t stride,
                                     const pack<T, N>* values, bool stream) {
  const int64_t at = offset<S>(point, stride);
  if (S != storage_class::interleaved || stride == 1) {
    RAFTER_UNROLL
    for (int f = 0; f < Count; ++f) store(fields[f] + at, values[f], stream);
  } else if constexpr (Count > 0) {
    alignas(64) T lines[Count * N];
    T* const to = stream ? lines : fields[0] + at;
    RAFTER_UNROLL
    for (int l = 0; l < N; ++l) {
      RAFTER_UNROLL
      for (int f = 0; f < Count; ++f) to[l * stride + f] = values[f].lane(l);
    }
    for (int i = 0; stream && i < Count * N; i += N)
      store(fields[0] + at + i, pack<T, N>::load(lines + i), true);
  }
}

/// Whether the outputs can bypass the caches, in lines of points from `head` on.
template <kernel K, class T>
bool streams(const operands& args, int64_t head) {
  constexpr int outputs = K::info.outputs;
  if (outputs == 0 || args.task.tuned("stream") == 0) return false;
  const field_map& map = args.store[output_fields].map;
  const auto starts_line = [&](int k, int64_t at) {
    return to_line(static_cast<T*>(args.field[read_count<K> + k]) + at) == 0;
  };
  if (map.run == 1 && map.stride > 1)
    return map.stride == outputs && starts_line(0, head * outputs);
  bool all = map.run >= args.points || (map.stride - map.run) % line<T> == 0;
  for (int k = 0; k < outputs; ++k) all = all && starts_line(k, head);
  return all;
}

}  // namespace rafter::cpu
