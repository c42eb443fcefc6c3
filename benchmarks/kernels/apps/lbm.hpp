#pragma once

#include "rafter/benchmarks/engine/kernel/reference.hpp"

namespace rafter::apps {

/// Lattice Boltzmann on D3Q19 with the BGK collision: streams from one lattice into another.
struct lbm {
  static constexpr kernel_info info{.name = "lbm",
                                    .inputs = 19,
                                    .outputs = 19,
                                    .rank = 3,
                                    .radius = 1,
                                    .edge = edge_rule::periodic};
  double tau = 0.8;

  /// Component d of the i-th velocity. They are those of the 3x3x3 cube without its corners, in
  /// lexicographic order.
  KOKKOS_FUNCTION static constexpr int velocity(int i, int d) {
    constexpr int places[19] = {1,  3,  4,  5,  7,  9,  10, 11, 12, 13,
                                14, 15, 16, 17, 19, 21, 22, 23, 25};
    return places[i] / (d == 0 ? 9 : d == 1 ? 3 : 1) % 3 - 1;
  }

  KOKKOS_FUNCTION static constexpr double weight(int i) {
    int length = 0;
    for (int d = 0; d < 3; ++d) length += velocity(i, d) * velocity(i, d);
    return length == 0 ? 1.0 / 3 : length == 1 ? 1.0 / 18 : 1.0 / 36;
  }

  static double initial(int field, double r) { return weight(field) * (0.9 + 0.2 * r); }

  template <class Point>
  KOKKOS_FUNCTION void apply(Point& p) const {
    using value = typename Point::value;
    value g[19];
    static_for<19>([&](auto index) {
      constexpr int i = decltype(index)::value;
      g[i] = get<i, -velocity(i, 0), -velocity(i, 1), -velocity(i, 2)>(p);
    });
    // Velocity 18 - i is the opposite of velocity i, so they are taken in pairs.
    value rho = g[9];
    value u[3] = {-0.0, -0.0, -0.0};
    static_for<9>([&](auto index) {
      constexpr int i = 10 + decltype(index)::value;
      rho += g[i] + g[18 - i];
      const value net = g[i] - g[18 - i];
      add<velocity(i, 0)>(u[0], net);
      add<velocity(i, 1)>(u[1], net);
      add<velocity(i, 2)>(u[2], net);
    });
    const value inverse = 1 / rho;
    for (value& component : u) component *= inverse;
    const value at_rest = 1 - 1.5 * (u[0] * u[0] + u[1] * u[1] + u[2] * u[2]);
    const value kept = 1 - 1 / tau;
    const value gained = rho * (1 / tau);
    const value axial = gained * weight(10);
    const value diagonal = gained * weight(18);
    set<19 + 9>(p, kept * g[9] + gained * weight(9) * at_rest);
    static_for<9>([&](auto index) {
      constexpr int i = 10 + decltype(index)::value;
      value along = -0.0;
      add<velocity(i, 0)>(along, u[0]);
      add<velocity(i, 1)>(along, u[1]);
      add<velocity(i, 2)>(along, u[2]);
      const value even = at_rest + 4.5 * along * along;
      const value odd = 3 * along;
      constexpr bool is_axial = weight(i) == weight(10);
      const value share = is_axial ? axial : diagonal;
      set<19 + i>(p, kept * g[i] + share * (even + odd));
      set<19 + 18 - i>(p, kept * g[18 - i] + share * (even - odd));
    });
  }

  template <int Sign, class Value>
  KOKKOS_FUNCTION static void add(Value& sum, const Value& term) {
    if constexpr (Sign > 0) sum += term;
    if constexpr (Sign < 0) sum -= term;
  }

  void reference(const neighbours& at, const results& out) const {
    double g[19];
    double rho = 0;
    double momentum[3] = {};
    RAFTER_UNROLL
    for (int i = 0; i < 19; ++i) {
      g[i] = at(i, -velocity(i, 0), -velocity(i, 1), -velocity(i, 2));
      rho += g[i];
      for (int d = 0; d < 3; ++d) momentum[d] += velocity(i, d) * g[i];
    }
    RAFTER_UNROLL
    for (int i = 0; i < 19; ++i) {
      double cu = 0;
      double uu = 0;
      for (int d = 0; d < 3; ++d) {
        cu += velocity(i, d) * (momentum[d] / rho);
        uu += (momentum[d] / rho) * (momentum[d] / rho);
      }
      out(19 + i) = g[i] + (weight(i) * rho * (1 + 3 * cu + 4.5 * cu * cu - 1.5 * uu) - g[i]) / tau;
    }
  }
};

}  // namespace rafter::apps
