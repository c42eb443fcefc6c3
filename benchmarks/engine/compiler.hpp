#pragma once

#include <Kokkos_Macros.hpp>

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define RAFTER_DEVICE_PASS
#endif

// RAFTER_UNROLL keeps small arrays in registers. RAFTER_SIMD asserts independent iterations.
#if defined(RAFTER_DEVICE_PASS) || defined(__clang__)
#define RAFTER_UNROLL _Pragma("unroll")
#elif defined(__NVCC__)
#define RAFTER_UNROLL
#else
#define RAFTER_UNROLL _Pragma("GCC unroll 32")
#endif

// How far nvcc unrolls a long loop, which trades moves against registers.
#if defined(__CUDA_ARCH__) && defined(__NVCC__)
#define RAFTER_ROLLED _Pragma("unroll 1")
#define RAFTER_TWICE _Pragma("unroll 2")
#else
#define RAFTER_ROLLED
#define RAFTER_TWICE
#endif

#if defined(_OPENMP) && !defined(RAFTER_DEVICE_PASS) && !defined(__clang__)
#define RAFTER_SIMD _Pragma("omp simd")
#else
#define RAFTER_SIMD
#endif

// Kokkos's own macro does not force inlining under GCC.
#define RAFTER_INLINE __attribute__((always_inline)) KOKKOS_INLINE_FUNCTION
// Also inlines what the function calls: a long point function would keep a loop scalar.
#ifdef RAFTER_DEVICE_PASS
#define RAFTER_FLAT RAFTER_INLINE
#else
#define RAFTER_FLAT __attribute__((flatten)) RAFTER_INLINE
#endif
#define RAFTER_HOST_INLINE __attribute__((always_inline)) inline
