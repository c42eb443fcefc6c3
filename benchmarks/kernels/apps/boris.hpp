#pragma once

#include <cmath>

#include "rafter/benchmarks/engine/kernel/reference.hpp"

namespace rafter::apps {

/// The relativistic Boris push, with the electric and magnetic field stored for each particle.
struct boris {
  static constexpr kernel_info info{.name = "boris", .inputs = 6, .updated = 6};
  enum { electric = 0, magnetic = 3, position = 6, momentum = 9 };
  double dt = 0.1;

  static double initial(int /*field*/, double r) { return 2 * r - 1; }

  template <class Value>
  struct triple {
    Value x, y, z;

    KOKKOS_FUNCTION triple operator+(const triple& b) const { return {x + b.x, y + b.y, z + b.z}; }
    KOKKOS_FUNCTION triple operator*(const Value& s) const { return {x * s, y * s, z * s}; }
    KOKKOS_FUNCTION triple cross(const triple& b) const {
      return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
    }
    KOKKOS_FUNCTION Value one_plus_square() const { return 1 + x * x + y * y + z * z; }
  };

  template <int First, class Point>
  KOKKOS_FUNCTION static triple<typename Point::value> vector(const Point& p) {
    return {get<First>(p), get<First + 1>(p), get<First + 2>(p)};
  }

  template <int First, class Point>
  KOKKOS_FUNCTION static void store(Point& p, const triple<typename Point::value>& v) {
    set<First>(p, v.x);
    set<First + 1>(p, v.y);
    set<First + 2>(p, v.z);
  }

  template <class Point>
  KOKKOS_FUNCTION void apply(Point& p) const {
    const auto kick = vector<electric>(p) * (dt / 2);
    auto u = vector<momentum>(p) + kick;
    const auto t = vector<magnetic>(p) * (dt / 2 / sqrt(u.one_plus_square()));
    u = u + (u + u.cross(t)).cross(t * (2 / t.one_plus_square())) + kick;
    store<momentum>(p, u);
    store<position>(p, vector<position>(p) + u * (dt / sqrt(u.one_plus_square())));
  }

  /// The rotation in closed form: ((1 - t.t) u + 2 u x t + 2 (u.t) t) / (1 + t.t).
  void reference(const neighbours& at, const results& out) const {
    const auto dot = [](const double* a, const double* b) {
      return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    };
    double u[3], t[3], next[3];
    for (int d = 0; d < 3; ++d) u[d] = at(momentum + d) + at(electric + d) * dt / 2;
    for (int d = 0; d < 3; ++d) t[d] = at(magnetic + d) * dt / (2 * std::sqrt(1 + dot(u, u)));
    for (int d = 0; d < 3; ++d) {
      const double across = u[(d + 1) % 3] * t[(d + 2) % 3] - u[(d + 2) % 3] * t[(d + 1) % 3];
      next[d] = ((1 - dot(t, t)) * u[d] + 2 * across + 2 * dot(u, t) * t[d]) / (1 + dot(t, t)) +
                at(electric + d) * dt / 2;
    }
    for (int d = 0; d < 3; ++d) {
      out(momentum + d) = next[d];
      out(position + d) = at(position + d) + next[d] * dt / std::sqrt(1 + dot(next, next));
    }
  }
};

}  // namespace rafter::apps
