#pragma once

#include "rafter/benchmarks/engine/kernel/reference.hpp"

namespace rafter::apps {

/// The acoustic wave equation, eighth order in space: q holds the last step, and becomes the next.
struct wave {
  static constexpr kernel_info info{
      .name = "wave", .inputs = 2, .updated = 1, .rank = 3, .radius = 4};
  enum { pressure, speed, other };

  static double initial(int field, double r) { return field == speed ? 0.05 + 0.1 * r : 2 * r - 1; }

  template <int R, class Point>
  KOKKOS_FUNCTION static auto ring(const Point& p) {
    return (get<pressure, -R, 0, 0>(p) + get<pressure, R, 0, 0>(p)) +
           (get<pressure, 0, -R, 0>(p) + get<pressure, 0, R, 0>(p)) +
           (get<pressure, 0, 0, -R>(p) + get<pressure, 0, 0, R>(p));
  }

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    const auto here = get<pressure>(p);
    const auto laplacian = -205.0 / 24 * here + 8.0 / 5 * ring<1>(p) - 1.0 / 5 * ring<2>(p) +
                           8.0 / 315 * ring<3>(p) - 1.0 / 560 * ring<4>(p);
    set<other>(p, 2 * here - get<other>(p) + get<speed>(p) * laplacian);
  }

  static double reference(const neighbours& at) {
    constexpr double c[] = {-205.0 / 72, 8.0 / 5, -1.0 / 5, 8.0 / 315, -1.0 / 560};
    double sum = 0;
    for (int r = -4; r <= 4; ++r)
      sum += c[r < 0 ? -r : r] * (at(pressure, r) + at(pressure, 0, r) + at(pressure, 0, 0, r));
    return 2 * at(pressure) - at(other) + at(speed) * sum;
  }
};

}  // namespace rafter::apps
