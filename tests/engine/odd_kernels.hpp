#pragma once

#include "rafter/benchmarks/engine/kernel.hpp"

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

}  // namespace rafter::testing
