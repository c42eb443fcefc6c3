#pragma once

#include "rafter/benchmarks/engine/kernel/reference.hpp"

namespace rafter::apps {

/// One colour of a red-black Gauss-Seidel sweep for Poisson's equation, in place. The right side
/// includes the square of the spacing.
struct smoother {
  static constexpr kernel_info info{
      .name = "smoother", .inputs = 1, .updated = 1, .rank = 3, .radius = 1, .colours = 2};
  enum { right_side, u };

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    const auto around = (get<u, -1, 0, 0>(p) + get<u, 1, 0, 0>(p)) +
                        (get<u, 0, -1, 0>(p) + get<u, 0, 1, 0>(p)) +
                        (get<u, 0, 0, -1>(p) + get<u, 0, 0, 1>(p));
    set<u>(p, 1.0 / 6 * (around + get<right_side>(p)));
  }

  static double reference(const neighbours& at) {
    double sum = at(right_side);
    for (const int d : {-1, 1}) sum += at(u, d) + at(u, 0, d) + at(u, 0, 0, d);
    return sum / 6;
  }
};

}  // namespace rafter::apps
