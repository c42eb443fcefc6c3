#pragma once

#include <Kokkos_Core.hpp>

#include <cmath>
#include <type_traits>

#include "rafter/benchmarks/engine/kernel/compiler.hpp"

namespace rafter {

#if defined(__AVX512F__)
inline constexpr int host_vector_bytes = 64;
#elif defined(__AVX__)
inline constexpr int host_vector_bytes = 32;
#elif __ARM_FEATURE_SVE_BITS == 256 || __ARM_FEATURE_SVE_BITS == 512
inline constexpr int host_vector_bytes = __ARM_FEATURE_SVE_BITS / 8;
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

/// Functions of a number or a vector. A number type of rafter's own has them as members.
namespace math {

enum class function { sqrt, exp, log, sin, cos, tanh, floor, pow };

/// Of `x`, or for `pow` of both.
template <function F, class T>
RAFTER_INLINE T of_number(T x, [[maybe_unused]] T y) {
  if constexpr (std::is_class_v<T>)
    return x.template apply<F>(y);
  else if constexpr (F == function::sqrt)
    return Kokkos::sqrt(x);
  else if constexpr (F == function::exp)
    return Kokkos::exp(x);
  else if constexpr (F == function::log)
    return Kokkos::log(x);
  else if constexpr (F == function::sin)
    return Kokkos::sin(x);
  else if constexpr (F == function::cos)
    return Kokkos::cos(x);
  else if constexpr (F == function::tanh)
    return Kokkos::tanh(x);
  else if constexpr (F == function::floor)
    return Kokkos::floor(x);
  else
    return Kokkos::pow(x, y);
}

// glibc's libmvec, which -lm brings. Its names follow x86-64's vector function ABI.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(RAFTER_DEVICE_PASS)
#define RAFTER_LIBMVEC

#if defined(__AVX512F__)
#define RAFTER_F64_NAME "_ZGVeN8"
#define RAFTER_F32_NAME "_ZGVeN16"
#elif defined(__AVX2__)
#define RAFTER_F64_NAME "_ZGVdN4"
#define RAFTER_F32_NAME "_ZGVdN8"
#elif defined(__AVX__)
#define RAFTER_F64_NAME "_ZGVcN4"
#define RAFTER_F32_NAME "_ZGVcN8"
#else
#define RAFTER_F64_NAME "_ZGVbN2"
#define RAFTER_F32_NAME "_ZGVbN4"
#endif

using f64s = vector_of<double, vector_lanes<double>>::type;
using f32s = vector_of<float, vector_lanes<float>>::type;

#define RAFTER_FROM_LIBMVEC(name)                                                   \
  [[gnu::const]] f64s vector_##name(f64s) noexcept asm(RAFTER_F64_NAME "v_" #name); \
  [[gnu::const]] f32s vector_##name(f32s) noexcept asm(RAFTER_F32_NAME "v_" #name "f");
RAFTER_FROM_LIBMVEC(exp)
RAFTER_FROM_LIBMVEC(log)
RAFTER_FROM_LIBMVEC(sin)
RAFTER_FROM_LIBMVEC(cos)
RAFTER_FROM_LIBMVEC(tanh)
[[gnu::const]] f64s vector_pow(f64s, f64s) noexcept asm(RAFTER_F64_NAME "vv_pow");
[[gnu::const]] f32s vector_pow(f32s, f32s) noexcept asm(RAFTER_F32_NAME "vv_powf");
#undef RAFTER_FROM_LIBMVEC
#undef RAFTER_F64_NAME
#undef RAFTER_F32_NAME
#endif

/// Lane by lane where there is no library. The compiler makes one instruction of `sqrt`'s lanes.
template <function F, int Width, class Vector>
RAFTER_INLINE Vector of_vector(Vector x, Vector y) {
  if constexpr (Width == 1) {
    return of_number<F>(x, y);
  } else if constexpr (F == function::floor) {
    // GCC takes a call of floor lane by lane, unless it may ignore exceptions. Large numbers are
    // whole.
    constexpr bool single = sizeof(Vector) == Width * sizeof(float);
    using integers =
        typename vector_of<std::conditional_t<single, std::int32_t, std::int64_t>, Width>::type;
    const auto small =
        (x < 0x1p30F * (single ? 1 : 0x1p30F)) & (x > -0x1p30F * (single ? 1 : 0x1p30F));
    const Vector whole =
        __builtin_convertvector(__builtin_convertvector(small ? x : Vector{}, integers), Vector);
    return small ? (whole > x ? whole - 1 : whole) : x;
  } else {
#ifdef RAFTER_LIBMVEC
    if constexpr (sizeof(Vector) == host_vector_bytes) {
      if constexpr (F == function::exp) return vector_exp(x);
      if constexpr (F == function::log) return vector_log(x);
      if constexpr (F == function::sin) return vector_sin(x);
      if constexpr (F == function::cos) return vector_cos(x);
      if constexpr (F == function::pow) return vector_pow(x, y);
      if constexpr (F == function::tanh && __GLIBC_PREREQ(2, 35)) return vector_tanh(x);
    }
#endif
    Vector result{};
    RAFTER_UNROLL
    for (int l = 0; l < Width; ++l) result[l] = of_number<F>(x[l], y[l]);
    return result;
  }
}

}  // namespace math

}  // namespace rafter
