#pragma once

#include "rafter/benchmarks/engine/kernel/reference.hpp"

namespace rafter::apps {

/// A weather model's fourth-order horizontal diffusion, with a limiter on its fluxes.
struct hdiff {
  static constexpr kernel_info info{
      .name = "hdiff", .inputs = 2, .outputs = 1, .rank = 3, .radius = 2, .horizontal = true};
  enum { u, coefficient, out };

  static double initial(int field, double r) {
    return field == coefficient ? 0.01 + 0.02 * r : 1 + r;
  }

  template <int X, int Y, class Point>
  KOKKOS_FUNCTION static auto laplacian(const Point& p) {
    return 4 * get<u, X, Y>(p) - ((get<u, X - 1, Y>(p) + get<u, X + 1, Y>(p)) +
                                  (get<u, X, Y - 1>(p) + get<u, X, Y + 1>(p)));
  }

  template <class Value>
  KOKKOS_FUNCTION static Value limited(const Value& flux, const Value& slope) {
    return select(flux * slope > 0, 0, flux);
  }

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    const auto here = get<u>(p);
    const auto centre = laplacian<0, 0>(p);
    const auto east = limited(laplacian<1, 0>(p) - centre, get<u, 1, 0>(p) - here);
    const auto west = limited(centre - laplacian<-1, 0>(p), here - get<u, -1, 0>(p));
    const auto north = limited(laplacian<0, 1>(p) - centre, get<u, 0, 1>(p) - here);
    const auto south = limited(centre - laplacian<0, -1>(p), here - get<u, 0, -1>(p));
    set<out>(p, here - get<coefficient>(p) * ((east - west) + (north - south)));
  }

  static double reference(const neighbours& at) {
    const auto l = [&](int x, int y) {
      return 4 * at(u, x, y) - at(u, x - 1, y) - at(u, x + 1, y) - at(u, x, y - 1) -
             at(u, x, y + 1);
    };
    const auto flux = [&](int x, int y, int dx, int dy) {
      const double f = l(x + dx, y + dy) - l(x, y);
      return f * (at(u, x + dx, y + dy) - at(u, x, y)) > 0 ? 0 : f;
    };
    return at(u) - at(coefficient) * (flux(0, 0, 1, 0) - flux(-1, 0, 1, 0) + flux(0, 0, 0, 1) -
                                      flux(0, -1, 0, 1));
  }
};

}  // namespace rafter::apps
