#pragma once

#include <cstddef>
#include <numeric>
#include <type_traits>
#include <utility>

#include "rafter/benchmarks/engine/compiler.hpp"

namespace rafter {

#if defined(__AVX512F__)
inline constexpr int host_vector_bytes = 64;
#elif defined(__AVX__)
inline constexpr int host_vector_bytes = 32;
#else
inline constexpr int host_vector_bytes = 16;
#endif

/// nvcc refuses the compiler's vector types in device code, so there a pack is a plain array.
template <class T>
#ifdef RAFTER_DEVICE_PASS
inline constexpr int vector_lanes = 1;
#else
inline constexpr int vector_lanes = host_vector_bytes / sizeof(T);
#endif

template <class T, int Width>
struct vector_of {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from a dependent alias.
  typedef T type __attribute__((vector_size(Width * sizeof(T))));
  // NOLINTNEXTLINE(modernize-use-using)
  typedef T unaligned __attribute__((vector_size(Width * sizeof(T)), aligned(sizeof(T))));
};
template <class T>
struct vector_of<T, 1> {
  using type = T;
  using unaligned = T;
};

/// The value of a field at N points. A point function computes with packs, even of one point, so
/// that a constant such as 0.1 takes the field's type and never widens f32 arithmetic.
template <class T, int N = 1>
struct pack {
  static constexpr int width = std::gcd(N, vector_lanes<T>);
  static constexpr int parts = N / width;
  using vector = typename vector_of<T, width>::type;
  using unaligned = typename vector_of<T, width>::unaligned;

  vector part[parts];

  pack() = default;

  template <class Number>
    requires std::is_arithmetic_v<Number>
  RAFTER_INLINE pack(Number value) {  // NOLINT(google-explicit-constructor)
    RAFTER_UNROLL
    for (int i = 0; i < parts; ++i) {
      if constexpr (width == 1) {
        part[i] = static_cast<T>(value);
      } else {
        part[i] = static_cast<T>(value) - vector{};
      }
    }
  }

  /// Lane l is from[l * Stride].
  template <int Stride = 1>
  RAFTER_INLINE static pack load(const T* from) {
    pack result;
    RAFTER_UNROLL
    for (int i = 0; i < parts; ++i) {
      if constexpr (Stride == 1) {
        result.part[i] = *reinterpret_cast<const unaligned*>(from + i * width);
      } else {
        result.part[i] =
            gather<Stride>(from + i * width * Stride, std::make_index_sequence<width>());
      }
    }
    return result;
  }

  template <int Stride = 1>
  RAFTER_INLINE void store(T* to) const {
    if constexpr (Stride == 1) {
      RAFTER_UNROLL
      for (int i = 0; i < parts; ++i) *reinterpret_cast<unaligned*>(to + i * width) = part[i];
    } else {
      RAFTER_UNROLL
      for (int l = 0; l < N; ++l) to[l * Stride] = lane(l);
    }
  }

  RAFTER_INLINE T lane(int l) const {
    if constexpr (width == 1) {
      return part[l];
    } else {
      return part[l / width][l % width];
    }
  }

  /// This pack, with lanes [first, last) taken from `other`.
  RAFTER_INLINE pack with_lanes(T first, T last, const pack& other) const {
    pack result;
    RAFTER_UNROLL
    for (int i = 0; i < parts; ++i) {
      const vector l = count_from(i * width, std::make_index_sequence<width>());
      result.part[i] = ((l >= first) & (l < last)) ? other.part[i] : part[i];
    }
    return result;
  }

#define RAFTER_PACK_OPERATOR(op)                                             \
  RAFTER_INLINE friend pack operator op(const pack& a, const pack& b) {      \
    pack result;                                                             \
    RAFTER_UNROLL                                                            \
    for (int i = 0; i < parts; ++i) result.part[i] = a.part[i] op b.part[i]; \
    return result;                                                           \
  }                                                                          \
  RAFTER_INLINE pack& operator op##=(const pack & b) { return *this = *this op b; }
  RAFTER_PACK_OPERATOR(+)
  RAFTER_PACK_OPERATOR(-)
  RAFTER_PACK_OPERATOR(*)
  RAFTER_PACK_OPERATOR(/)
#undef RAFTER_PACK_OPERATOR
  RAFTER_INLINE pack operator-() const { return pack(-0.0) - *this; }

 private:
  template <int Stride, std::size_t... L>
  RAFTER_INLINE static vector gather(const T* from, std::index_sequence<L...> /*lanes*/) {
    return vector{from[L * Stride]...};
  }

  template <std::size_t... L>
  RAFTER_INLINE static vector count_from(int first, std::index_sequence<L...> /*lanes*/) {
    return vector{static_cast<T>(first + static_cast<int>(L))...};
  }
};

}  // namespace rafter
