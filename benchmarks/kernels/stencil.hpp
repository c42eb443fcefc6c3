#pragma once

#include "rafter/benchmarks/engine/runtime/families.hpp"

// Every neighbour has its own weight, so that a mirrored or transposed stencil fails verification.
namespace rafter::stencil {

struct star5 {
  static constexpr kernel_info info{
      .name = "star5", .inputs = 1, .outputs = 1, .rank = 2, .radius = 1, .flops = 9};
  enum { in, out };

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<out>(p, 0.34 * get<in>(p) + 0.12 * get<in, -1, 0>(p) + 0.15 * get<in, 1, 0>(p) +
                    0.18 * get<in, 0, -1>(p) + 0.21 * get<in, 0, 1>(p));
  }

  static double reference(const neighbours& at) {
    return (18 * at(0, 0, -1) + 12 * at(0, -1) + 34 * at(0) + 15 * at(0, 1) + 21 * at(0, 0, 1)) /
           100;
  }
};

struct star7 {
  static constexpr kernel_info info{
      .name = "star7", .inputs = 1, .outputs = 1, .rank = 3, .radius = 1, .flops = 13};
  enum { in, out };

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<out>(p, 0.28 * get<in>(p) + 0.07 * get<in, -1, 0, 0>(p) + 0.09 * get<in, 1, 0, 0>(p) +
                    0.11 * get<in, 0, -1, 0>(p) + 0.13 * get<in, 0, 1, 0>(p) +
                    0.15 * get<in, 0, 0, -1>(p) + 0.17 * get<in, 0, 0, 1>(p));
  }

  static double reference(const neighbours& at) {
    double sum = 28 * at(0);
    for (const int side : {-1, 1}) {
      sum +=
          (8 + side) * at(0, side) + (12 + side) * at(0, 0, side) + (16 + side) * at(0, 0, 0, side);
    }
    return sum / 100;
  }
};

struct box27 {
  static constexpr kernel_info info{
      .name = "box27", .inputs = 1, .outputs = 1, .rank = 3, .radius = 1, .flops = 53};
  enum { in, out };

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<out>(p, weighted(p, std::make_integer_sequence<int, 27>()));
  }

  /// In three sums, as one chain of additions would leave the arithmetic units waiting.
  template <class Point, int... N>
  RAFTER_INLINE static auto weighted(const Point& p,
                                     std::integer_sequence<int, N...> /*neighbours*/) {
    decltype(get<in>(p)) sum[3];
    const auto add = [&](int n, auto term) __attribute__((always_inline)) {
      sum[n % 3] = n < 3 ? term : sum[n % 3] + term;
    };
    (add(N, (N + 1) / 378.0 * get<in, N % 3 - 1, N / 3 % 3 - 1, N / 9 - 1>(p)), ...);
    return sum[0] + sum[1] + sum[2];
  }

  static double reference(const neighbours& at) {
    double sum = 0;
    int weight = 0;
    for (int dz = -1; dz <= 1; ++dz) {
      for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) sum += ++weight * at(0, dx, dy, dz);
      }
    }
    return sum / 378;
  }
};

/// A chip's temperature under a map of its power. The step is stable, so repeated calls converge.
struct hotspot {
  static constexpr kernel_info info{.name = "hotspot",
                                    .inputs = 2,
                                    .outputs = 1,
                                    .rank = 2,
                                    .radius = 1,
                                    .edge = edge_rule::clamp,
                                    .steps = 8,
                                    .flops = 14};
  enum { temperature, power, next };
  static constexpr double c = 0.1, rx = 0.9, ry = 0.6, rz = 0.05, ambient = 1.5;

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    const auto t = get<temperature>(p);
    const auto twice = 2 * t;
    const auto along_x = get<temperature, 1, 0>(p) + get<temperature, -1, 0>(p) - twice;
    const auto along_y = get<temperature, 0, 1>(p) + get<temperature, 0, -1>(p) - twice;
    set<next>(p, t + c * (get<power>(p) + rx * along_x + ry * along_y + rz * (ambient - t)));
  }

  static double reference(const neighbours& at) {
    return (1 - c * (2 * rx + 2 * ry + rz)) * at(0) + c * rx * (at(0, -1) + at(0, 1)) +
           c * ry * (at(0, 0, -1) + at(0, 0, 1)) + c * (at(1) + rz * ambient);
  }
};

/// The same for a stack of chips.
struct hotspot3d {
  static constexpr kernel_info info{.name = "hotspot3d",
                                    .inputs = 2,
                                    .outputs = 1,
                                    .rank = 3,
                                    .radius = 1,
                                    .edge = edge_rule::clamp,
                                    .steps = 8,
                                    .flops = 16};
  enum { temperature, power, next };

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<next>(p, 0.02 + 0.01 * get<power>(p) + 0.26 * get<temperature>(p) +
                     0.07 * get<temperature, -1, 0, 0>(p) + 0.09 * get<temperature, 1, 0, 0>(p) +
                     0.11 * get<temperature, 0, -1, 0>(p) + 0.13 * get<temperature, 0, 1, 0>(p) +
                     0.15 * get<temperature, 0, 0, -1>(p) + 0.17 * get<temperature, 0, 0, 1>(p));
  }

  static double reference(const neighbours& at) {
    return star7::reference(at) + (1 - at(temperature)) / 50 + at(power) / 100;
  }
};

/// The tendency of u on a staggered grid, where u, v and w lie on a cell's lower faces.
struct advection {
  static constexpr kernel_info info{
      .name = "advection", .inputs = 3, .updated = 1, .rank = 3, .radius = 1, .flops = 25};
  enum { u, v, w, ut };
  static constexpr double dx = 2, dy = 2.5, dz = 1.6;

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    // Sums stand for the means. Their halves are in the factors below.
    const auto here = get<u>(p);
    const auto east = here + get<u, 1, 0, 0>(p);
    const auto west = here + get<u, -1, 0, 0>(p);
    const auto north = (get<v, -1, 1, 0>(p) + get<v, 0, 1, 0>(p)) * (here + get<u, 0, 1, 0>(p));
    const auto south = (get<v, -1, 0, 0>(p) + get<v>(p)) * (here + get<u, 0, -1, 0>(p));
    const auto top = (get<w, -1, 0, 1>(p) + get<w, 0, 0, 1>(p)) * (here + get<u, 0, 0, 1>(p));
    const auto bottom = (get<w, -1, 0, 0>(p) + get<w>(p)) * (here + get<u, 0, 0, -1>(p));
    set<ut>(p, get<ut>(p) - 0.25 / dx * (east * east - west * west) - 0.25 / dy * (north - south) -
                   0.25 / dz * (top - bottom));
  }

  static double reference(const neighbours& at) {
    const auto mean = [](double a, double b) { return (a + b) / 2; };
    const auto flux_x = [&](int i) {
      return mean(at(u, i - 1), at(u, i)) * mean(at(u, i - 1), at(u, i));
    };
    const auto flux_y = [&](int j) {
      return mean(at(v, -1, j), at(v, 0, j)) * mean(at(u, 0, j - 1), at(u, 0, j));
    };
    const auto flux_z = [&](int k) {
      return mean(at(w, -1, 0, k), at(w, 0, 0, k)) * mean(at(u, 0, 0, k - 1), at(u, 0, 0, k));
    };
    return at(ut) - ((flux_x(1) - flux_x(0)) / dx + (flux_y(1) - flux_y(0)) / dy +
                     (flux_z(1) - flux_z(0)) / dz);
  }
};

template <class Target, class T>
void add_all(catalogue& to) {
  add_stencil<star5, T, Target>(to, "stencil").meaning = "a 5-point stencil in 2-D";
  add_stencil<star7, T, Target>(to, "stencil").meaning = "a 7-point stencil in 3-D";
  add_stencil<box27, T, Target>(to, "stencil").meaning = "a 27-point stencil in 3-D";
  add_stencil<hotspot, T, Target>(to, "stencil").meaning = "heat diffusion in 2-D";
  add_stencil<hotspot3d, T, Target>(to, "stencil").meaning = "heat diffusion in 3-D";
  add_stencil<advection, T, Target>(to, "stencil");
}

}  // namespace rafter::stencil
