#pragma once

#include <rafter/rafter.hpp>

/// Four steps of diffusion, with a conductivity that varies from point to point.
struct diffuse {
  static constexpr rafter::kernel_info info{.name = "diffuse",
                                            .inputs = 2,
                                            .outputs = 1,
                                            .rank = 2,
                                            .radius = 1,
                                            .edge = rafter::edge_rule::clamp,
                                            .steps = 4};
  enum { u, conductivity, next };

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    const auto around = get<u, -1, 0>(p) + get<u, 1, 0>(p) + get<u, 0, -1>(p) + get<u, 0, 1>(p);
    set<next>(p, get<u>(p) + 0.05 * get<conductivity>(p) * (around - 4 * get<u>(p)));
  }

  static double reference(const rafter::neighbours& at) {
    const double k = at(conductivity) / 20;
    return (1 - 4 * k) * at(u) + k * (at(u, -1) + at(u, 1) + at(u, 0, -1) + at(u, 0, 1));
  }
};
