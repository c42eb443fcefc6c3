#pragma once

#include <cstdint>

#include "rafter/benchmarks/engine/kernel/pack.hpp"

#if (defined(__SSE2__) || defined(__aarch64__)) && !defined(RAFTER_NO_INTRINSICS) && \
    !defined(RAFTER_DEVICE_PASS)
#define RAFTER_STREAMING_STORES
#ifdef __ARM_FEATURE_SVE
#include <arm_sve.h>
#endif
#endif

// What a CPU offers beyond loads and stores. The compilers' builtins stand in for <immintrin.h>,
// which nvcc cannot always parse.
namespace rafter::cpu {

#ifdef RAFTER_STREAMING_STORES
inline constexpr bool has_streaming_stores = true;
#else
inline constexpr bool has_streaming_stores = false;
#endif

/// Elements in the 64 bytes that the CPU traversals take at a time.
template <class T>
inline constexpr int line = 64 / sizeof(T);

/// Elements from `address` to the start of a line.
template <class T>
RAFTER_HOST_INLINE std::int64_t to_line(const T* address) {
  return static_cast<std::int64_t>(-reinterpret_cast<std::uintptr_t>(address) % 64 / sizeof(T));
}

#ifdef RAFTER_STREAMING_STORES
/// Stores `part[0]` past the caches, and `part[1]` with it if `stream_step` is 2.
template <class Vector>
RAFTER_HOST_INLINE void stream_out(Vector* to, const Vector* part) {
#if defined(__aarch64__) && (__ARM_FEATURE_SVE_BITS == 256 || __ARM_FEATURE_SVE_BITS == 512)
  using bytes = svuint8_t __attribute__((arm_sve_vector_bits(__ARM_FEATURE_SVE_BITS)));
  svstnt1(svptrue_b8(), reinterpret_cast<std::uint8_t*>(to), __builtin_bit_cast(bytes, part[0]));
#elif defined(__aarch64__)
  asm("stnp %q2, %q3, %0" : "=Q"(to[0]), "=m"(to[1]) : "w"(part[0]), "w"(part[1]));
#elif defined(__clang__)
  __builtin_nontemporal_store(*part, to);
#elif defined(__AVX__)
  asm("vmovntps %1, %0" : "=m"(*to) : "v"(*part));
#else
  asm("movntps %1, %0" : "=m"(*to) : "x"(*part));
#endif
}

/// NEON has a non-temporal store only for pairs of vectors.
#ifdef __aarch64__
inline constexpr int stream_step = host_vector_bytes == 16 ? 2 : 1;
#else
inline constexpr int stream_step = 1;
#endif
#endif

/// Stores whole lines; past the caches if `stream`, for which `to` must start a line.
template <class T, int N>
RAFTER_HOST_INLINE void store(T* to, const pack<T, N>& value, [[maybe_unused]] bool stream) {
#ifdef RAFTER_STREAMING_STORES
  if constexpr (N >= line<T>) {
    if (stream) {
      using vector = typename pack<T, N>::vector;
      RAFTER_UNROLL
      for (int i = 0; i < pack<T, N>::parts; i += stream_step)
        stream_out(reinterpret_cast<vector*>(to) + i, value.part + i);
      return;
    }
  }
#endif
  value.store(to);
}

/// A bit for each lane of a pack.
using lane_mask = std::uint64_t;
inline constexpr lane_mask even_lanes = 0x5555'5555'5555'5555;

RAFTER_INLINE constexpr lane_mask lanes_below(std::int64_t count) {
  return count >= 64 ? ~lane_mask{0} : (lane_mask{1} << count) - 1;
}

/// The other lanes become `otherwise`.
template <class T, int N>
RAFTER_HOST_INLINE pack<T, N> only_lanes(const pack<T, N>& value, lane_mask lanes, T otherwise) {
  using bits =
      pack<std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>, pack<T, N>::width>;
  const auto bit = bits::of_lanes([](int l) { return 1 << l; }).part[0];
  pack<T, N> result = otherwise;
  RAFTER_UNROLL
  for (int i = 0; i < pack<T, N>::parts; ++i) {
    const auto chosen = bits(lanes >> i * bits::lanes & lanes_below(bits::lanes)).part[0] & bit;
    result.part[i] = chosen != 0 ? value.part[i] : result.part[i];
  }
  return result;
}

/// Leaves the other lanes' elements untouched.
template <class T, int N>
RAFTER_HOST_INLINE void store_lanes(T* to, const pack<T, N>& value, lane_mask lanes) {
#if defined(__AVX512F__) && defined(RAFTER_STREAMING_STORES)
  if constexpr (sizeof(value.part[0]) == 64) {
    constexpr int width = pack<T, N>::width;
    RAFTER_UNROLL
    for (int i = 0; i < pack<T, N>::parts; ++i) {
      auto* line = reinterpret_cast<T(*)[width]>(to + i * width);
      const auto own = static_cast<std::uint16_t>(lanes >> i * width);
      // NOLINTNEXTLINE(bugprone-branch-clone): the instructions differ.
      if constexpr (sizeof(T) == 8) {
        asm("vmovdqu64 %1, %0%{%2%}" : "+m"(*line) : "v"(value.part[i]), "Yk"(own));
      } else {
        asm("vmovdqu32 %1, %0%{%2%}" : "+m"(*line) : "v"(value.part[i]), "Yk"(own));
      }
    }
    return;
  }
#endif
  RAFTER_UNROLL
  for (int l = 0; l < N; ++l) {
    if ((lanes >> l & 1) != 0) to[l] = value.lane(l);
  }
}

/// Makes a thread's streamed stores visible. It is also a barrier to the compiler, which therefore
/// cannot merge repeated sweeps.
RAFTER_HOST_INLINE void finish_stores([[maybe_unused]] bool streamed) {
  // On Arm they are ordered like other stores.
#if defined(RAFTER_STREAMING_STORES) && !defined(__aarch64__)
  if (streamed) asm volatile("sfence" ::: "memory");
#endif
  asm volatile("" ::: "memory");
}

/// Keeps GCC from rearranging an index or a pointer. It otherwise makes a counter for every array,
/// or adds up a row's address at every step, and runs out of registers.
template <class Value>
RAFTER_HOST_INLINE void hide(Value& value) {
  asm("" : "+r"(value));
}

/// Asks for `base[index]`, which may lie outside the array. Level 1 is the nearest cache.
/// A request for it holds one of its few miss buffers until memory answers, and so keeps the loads
/// of neighbours from level 2 waiting.
template <int Level = 1, class T>
RAFTER_HOST_INLINE void prefetch(const T* base, std::int64_t index) {
  const auto address = reinterpret_cast<std::uintptr_t>(base) + index * sizeof(T);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 4 - Level);
}

}  // namespace rafter::cpu
