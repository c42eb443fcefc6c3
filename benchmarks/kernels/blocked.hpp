#pragma once

#include "rafter/benchmarks/engine/runtime/families.hpp"

// The memory traffic of a blocked stencil without its arithmetic, named by arrays read and written.
namespace rafter::blocked {

struct r1w0 {
  static constexpr kernel_info info{.name = "r1w0", .inputs = 1, .sum = true, .flops = 1};
  enum { a };

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    add_to_sum(p, get<a>(p));
  }
  static double reference(const neighbours& at) { return at(0); }
};

struct r1w1 {
  static constexpr kernel_info info{.name = "r1w1", .inputs = 1, .outputs = 1};
  enum { a, d };

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<d>(p, get<a>(p));
  }
  static double reference(const neighbours& at) { return at(0); }
};

struct r2w1 {
  static constexpr kernel_info info{.name = "r2w1", .inputs = 2, .outputs = 1, .flops = 1};
  enum { a, b, d };

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<d>(p, get<a>(p) + get<b>(p));
  }
  static double reference(const neighbours& at) { return at(1) + at(0); }
};

struct r3w1 {
  static constexpr kernel_info info{.name = "r3w1", .inputs = 3, .outputs = 1, .flops = 2};
  enum { a, b, c, d };

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<d>(p, get<a>(p) + get<b>(p) + get<c>(p));
  }
  static double reference(const neighbours& at) { return at(2) + at(1) + at(0); }
};

struct r2w2 {
  static constexpr kernel_info info{.name = "r2w2", .inputs = 2, .outputs = 2};
  enum { a, b, c, d };

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<c>(p, get<a>(p));
    set<d>(p, get<b>(p));
  }
  static double reference(const neighbours& at, int field) { return at(field - 2); }
};

template <class Target, class T>
void add_all(catalogue& to) {
  add_blocked<r1w0, T, Target>(to, "blocked");
  add_blocked<r1w1, T, Target>(to, "blocked");
  add_blocked<r2w1, T, Target>(to, "blocked");
  add_blocked<r3w1, T, Target>(to, "blocked");
  add_blocked<r2w2, T, Target>(to, "blocked");
}

}  // namespace rafter::blocked
