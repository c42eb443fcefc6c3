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
