#pragma once

#include <cmath>

#include "rafter/benchmarks/engine/kernel/reference.hpp"

// Kernels that use what the built-in ones leave unused of the interface.
namespace rafter::testing {

/// Pointwise, with an updated field, an output and a sum at once.
struct busy_point {
  static constexpr kernel_info info{
      .name = "busy", .inputs = 2, .updated = 1, .outputs = 1, .sum = true, .flops = 4};

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    const auto old = get<2>(p);
    set<2>(p, old - get<0>(p));
    set<3>(p, get<1>(p) / old);
    add_to_sum(p, old * get<0>(p));
  }
  static double reference(const neighbours& at, int field) {
    return field == 2 ? at(2) - at(0) : field == 3 ? at(1) / at(2) : at(2) * at(0);
  }
};

/// A member indexes a local array, which the lanes of a vectorised loop must not share.
struct one_component {
  static constexpr kernel_info info{.name = "component", .inputs = 3, .outputs = 1};
  int axis = 1;

  template <class Point>
  KOKKOS_FUNCTION void apply(Point& p) const {
    const typename Point::value v[3] = {get<0>(p), get<1>(p), get<2>(p)};
    set<3>(p, 2 * v[axis]);
  }
};

/// Rank 3 and radius 2, with clamped edges and diagonal neighbours.
struct far_corners {
  static constexpr kernel_info info{.name = "corners",
                                    .inputs = 1,
                                    .outputs = 1,
                                    .rank = 3,
                                    .radius = 2,
                                    .edge = edge_rule::clamp,
                                    .flops = 3};

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<1>(p, get<0, -2, 1, 0>(p) + 2 * get<0, 2, -2, 1>(p) - get<0, 1, 0, -2>(p));
  }
};

/// Two fields that evolve over more steps than one pass takes, beside one that does not.
struct coupled_waves {
  static constexpr kernel_info info{.name = "waves",
                                    .inputs = 3,
                                    .outputs = 2,
                                    .rank = 2,
                                    .radius = 2,
                                    .edge = edge_rule::clamp,
                                    .steps = 11,
                                    .flops = 8};

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<3>(p, 0.5 * (get<0, -2, 1>(p) + get<1, 1, -2>(p)) + 0.1 * get<2, 1, -1>(p));
    set<4>(p, 0.3 * get<0, 2, 2>(p) + 0.7 * get<1>(p) - get<2>(p));
  }
};

/// So many fields evolve that a GPU's shared memory does not hold all their steps.
struct four_species {
  static constexpr kernel_info info{.name = "species",
                                    .inputs = 4,
                                    .outputs = 4,
                                    .rank = 2,
                                    .radius = 1,
                                    .edge = edge_rule::clamp,
                                    .steps = 8};

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<4>(p, 0.5 * (get<0, -1, 0>(p) + get<1, 0, 1>(p)));
    set<5>(p, 0.5 * (get<1, 1, 0>(p) + get<2, 0, -1>(p)));
    set<6>(p, 0.5 * (get<2, -1, 1>(p) + get<3>(p)));
    set<7>(p, 0.5 * (get<3, 1, -1>(p) + get<0>(p)));
  }
};

/// Several steps with kept edges.
struct kept_smoother {
  static constexpr kernel_info info{.name = "smoother",
                                    .inputs = 1,
                                    .outputs = 1,
                                    .rank = 2,
                                    .radius = 2,
                                    .steps = 3,
                                    .flops = 3};

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<1>(p, 0.4 * get<0, -2, -1>(p) + 0.6 * get<0, 1, 2>(p));
  }
};

/// Several steps in three dimensions, with kept edges, corners and a fixed field with neighbours.
struct kept_volume {
  static constexpr kernel_info info{
      .name = "volume", .inputs = 2, .outputs = 1, .rank = 3, .radius = 2, .steps = 5};

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<2>(p, 0.3 * get<0, -2, -2, -2>(p) + 0.4 * get<0, 2, -2, -2>(p) + 0.2 * get<0, 2, 2, 2>(p) +
                  0.1 * get<1, -1, 2, 1>(p) +
                  0.01 * (coordinate<0>(p) - coordinate<1>(p) + 2 * coordinate<2>(p)));
  }
};

/// Every function and comparison of a value, a coordinate, and a member.
struct every_function {
  static constexpr kernel_info info{.name = "every_function", .inputs = 2, .outputs = 3};
  double rate = 0.7;

  static double initial(int field, double r) { return field == 0 ? 0.5 + 4 * r : 4 * r - 2; }

  template <class Point>
  KOKKOS_FUNCTION void apply(Point& p) const {
    const auto x = get<0>(p);
    const auto y = get<1>(p);
    set<2>(p, sqrt(x) + exp(rate * y) + 2 * log(x) + pow(x, y) + pow(2, y));
    set<3>(p, fma(sin(x), 3, cos(y)) + tanh(y) * abs(y) + min(x, 2) - 2 * max(y, 0.5));
    set<4>(p, select((x > 2 && !(y >= 0)) || y <= -1.5, coordinate<0>(p), -1));
  }

  void reference(const neighbours& at, const results& out) const {
    const double x = at(0);
    const double y = at(1);
    out(2) = std::sqrt(x) + std::exp(rate * y) + std::log(x * x) + std::pow(x, y) + std::exp2(y);
    out(3) = 3 * std::sin(x) + std::cos(y) + std::tanh(y) * std::abs(y) + std::min(x, 2.0) -
             std::max(2 * y, 1.0);
    out(4) = (x > 2 && y < 0) || y <= -1.5 ? static_cast<double>(at.coordinate(0)) : -1;
  }
};

/// Periodic, over several steps, with a fixed field and a source that depends on the place.
struct torus {
  static constexpr kernel_info info{.name = "torus",
                                    .inputs = 2,
                                    .outputs = 1,
                                    .rank = 2,
                                    .radius = 2,
                                    .edge = edge_rule::periodic,
                                    .steps = 3};

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<2>(p, 0.5 * get<0, -2, 1>(p) + 0.2 * get<0, 1, -2>(p) * get<1, 2, 0>(p) +
                  0.01 * (coordinate<0>(p) - 2 * coordinate<1>(p)));
  }

  static double reference(const neighbours& at) {
    return at(0, -2, 1) / 2 + at(0, 1, -2) * at(1, 2, 0) / 5 +
           static_cast<double>(at.coordinate(0) - 2 * at.coordinate(1)) / 100;
  }
};

/// Rain falls down the columns of a grid of rank 2, and takes in the next column's water.
struct rain {
  static constexpr kernel_info info{.name = "rain",
                                    .inputs = 1,
                                    .updated = 1,
                                    .outputs = 1,
                                    .rank = 2,
                                    .radius = 1,
                                    .edge = edge_rule::periodic,
                                    .column = true};

  template <class Column>
  KOKKOS_FUNCTION static void apply(Column& column) {
    typename Column::value flux = 0;
    for (int z = column.levels() - 1; z >= 0; --z) {
      const auto p = column[z];
      flux = 0.5 * flux + get<0, 1>(p) - 0.25 * get<0, 0, -1>(p);
      set<1>(p, 0.5 * get<1>(p) + coordinate<1>(p));
      set<2>(p, flux);
    }
  }

  static void reference(const neighbours& at, const results& out) {
    for (int z = 0; z < at.levels; ++z) {
      out(1, z) = at(1, 0, z) / 2 + z;
      out(2, z) = 0;
      for (int above = z; above < at.levels; ++above)
        out(2, z) += std::ldexp(at(0, 1, above) - at(0, 0, std::max(above - 1, 0)) / 4, z - above);
    }
  }
};

}  // namespace rafter::testing
