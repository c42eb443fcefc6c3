#pragma once

#include <rafter/launch.hpp>

/// A Lax-Friedrichs step of the shallow-water equations, on a periodic grid.
struct shallow_water {
  static constexpr rafter::kernel_info info{.name = "shallow_water",
                                            .inputs = 3,
                                            .outputs = 3,
                                            .rank = 2,
                                            .radius = 1,
                                            .edge = rafter::edge_rule::periodic};
  enum { h, hu, hv, next_h, next_hu, next_hv };
  double gravity = 9.81;
  double dt_over_dx = 0.05;

  static double initial(int field, double r) { return field == h ? 1 + r : r - 0.5; }

  /// What the neighbour at (DX, DY) gives to a field of this point.
  template <int Field, int DX, int DY, class Point>
  KOKKOS_FUNCTION auto share(const Point& p) const {
    constexpr int normal = DX != 0 ? hu : hv;
    const auto depth = get<h, DX, DY>(p);
    const auto amount = get<Field, DX, DY>(p);
    auto flux = get<normal, DX, DY>(p);
    if constexpr (Field != h) flux *= amount * (1 / depth);
    if constexpr (Field == normal) flux += gravity / 2 * depth * depth;
    return 0.25 * amount - (DX + DY) * dt_over_dx / 2 * flux;
  }

  template <class Point>
  KOKKOS_FUNCTION void apply(Point& p) const {
    rafter::static_for<3>([&](auto field) {
      constexpr int f = decltype(field)::value;
      set<next_h + f>(
          p, share<f, -1, 0>(p) + share<f, 1, 0>(p) + share<f, 0, -1>(p) + share<f, 0, 1>(p));
    });
  }
};
