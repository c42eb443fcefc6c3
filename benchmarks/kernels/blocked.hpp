#pragma once

#include "rafter/benchmarks/kernels/fields.hpp"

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

struct r1w1 : fields::sum_of<1> {
  static constexpr kernel_info info{.name = "r1w1", .inputs = 1, .outputs = 1};
};

struct r2w1 : fields::sum_of<2> {
  static constexpr kernel_info info{.name = "r2w1", .inputs = 2, .outputs = 1, .flops = 1};
};

struct r3w1 : fields::sum_of<3> {
  static constexpr kernel_info info{.name = "r3w1", .inputs = 3, .outputs = 1, .flops = 2};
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
  add_blocked<r1w0, T, Target>(to, "blocked").meaning = "reads 1 array and writes none";
  add_blocked<r1w1, T, Target>(to, "blocked").meaning = "reads 1 array and writes 1";
  add_blocked<r2w1, T, Target>(to, "blocked").meaning = "reads 2 arrays and writes 1";
  add_blocked<r3w1, T, Target>(to, "blocked").meaning = "reads 3 arrays and writes 1";
  add_blocked<r2w2, T, Target>(to, "blocked").meaning = "reads 2 arrays and writes 2";
}

}  // namespace rafter::blocked
