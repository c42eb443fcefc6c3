#pragma once

#include <Kokkos_Macros.hpp>

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define RAFTER_DEVICE_PASS
#endif

// RAFTER_UNROLL keeps small arrays in registers. RAFTER_SIMD asserts independent iterations.
#if defined(RAFTER_DEVICE_PASS) || defined(__clang__)
#define RAFTER_UNROLL _Pragma("unroll")
#elif defined(__NVCC__)
#define RAFTER_UNROLL
#else
#define RAFTER_UNROLL _Pragma("GCC unroll 64")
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

// The same promise, for a baseline. Clang warns if it then cannot vectorise, so the build turns
// that warning off.
#if defined(__clang__) && !defined(RAFTER_DEVICE_PASS)
#define RAFTER_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#elif defined(RAFTER_DEVICE_PASS)
#define RAFTER_INDEPENDENT
#else
#define RAFTER_INDEPENDENT _Pragma("GCC ivdep")
#endif

// Kokkos's own macro does not force inlining under GCC.
#define RAFTER_INLINE __attribute__((always_inline)) KOKKOS_INLINE_FUNCTION
// Clang then also inlines what the function calls, since a call would keep a loop scalar.
#ifdef RAFTER_DEVICE_PASS
#define RAFTER_FLAT RAFTER_INLINE
#else
#define RAFTER_FLAT __attribute__((flatten)) RAFTER_INLINE
#endif
#define RAFTER_HOST_INLINE __attribute__((always_inline)) inline

// A function with all its calls inlined, and all the registers to itself. GCC's clones lose
// `flatten`.
#ifdef __clang__
#define RAFTER_HOT_LOOP __attribute__((flatten, noinline))
#else
#define RAFTER_HOT_LOOP __attribute__((flatten, noinline, noclone))
#endif

// For the number types that only check a kernel, where inlining would only cost time to compile.
#define RAFTER_OUT_OF_LINE [[gnu::noinline]] KOKKOS_FUNCTION
