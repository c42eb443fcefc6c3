#pragma once

#include "rafter/benchmarks/engine/runtime/families.hpp"

#ifdef RAFTER_KOKKOS_KERNELS
#include "rafter/benchmarks/kernels/stream_blas.hpp"
#endif

// STREAM's four kernels, and BabelStream's dot product.
namespace rafter::stream {

struct copy {
  static constexpr kernel_info info{.name = "copy", .inputs = 1, .outputs = 1};
  enum { a, c };

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<c>(p, get<a>(p));
  }
  static double reference(const neighbours& at) { return at(0); }
};

struct scale {
  static constexpr kernel_info info{.name = "scale", .inputs = 1, .outputs = 1, .flops = 1};
  enum { c, b };

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<b>(p, 3 * get<c>(p));
  }
  static double reference(const neighbours& at) { return at(0) + at(0) + at(0); }
};

struct add {
  static constexpr kernel_info info{.name = "add", .inputs = 2, .outputs = 1, .flops = 1};
  enum { a, b, c };

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<c>(p, get<a>(p) + get<b>(p));
  }
  static double reference(const neighbours& at) { return at(1) + at(0); }
};

struct triad {
  static constexpr kernel_info info{.name = "triad", .inputs = 2, .outputs = 1, .flops = 2};
  enum { b, c, a };

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<a>(p, get<b>(p) + 3 * get<c>(p));
  }
  static double reference(const neighbours& at) { return at(1) * 3 + at(0); }
};

struct dot {
  static constexpr kernel_info info{.name = "dot", .inputs = 2, .sum = true, .flops = 2};
  enum { a, b };

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    add_to_sum(p, get<a>(p) * get<b>(p));
  }
  static double reference(const neighbours& at) { return at(1) * at(0); }
};

/// `Factors` multiply the inputs, for Kokkos Kernels.
template <class Target, class T, kernel K, int... Factors>
void add_impls(catalogue& to) {
  add_stream<K, T, Target>(to, "stream");
#ifdef RAFTER_KOKKOS_KERNELS
  add_blas<Target, T, K, Factors...>(to);
#endif
}

template <class Target, class T>
void add_all(catalogue& to) {
  add_impls<Target, T, copy, 1>(to);
  add_impls<Target, T, scale, 3>(to);
  add_impls<Target, T, add, 1, 1>(to);
  add_impls<Target, T, triad, 1, 3>(to);
  add_impls<Target, T, dot>(to);
}

}  // namespace rafter::stream
