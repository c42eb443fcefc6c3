#pragma once

#include "rafter/benchmarks/engine/grid/field_types.hpp"
#include "rafter/launch.hpp"

// Kernels as applications have them. With the smoother and the gather, main.cpp times them.
namespace on_views {

using rafter::get;
using rafter::kernel_info;
using rafter::set;

struct time_step {
  static constexpr kernel_info info{
      .name = "time_step", .inputs = 3, .reduce = rafter::reduction::min};
  enum { density, momentum, pressure };
  static double initial(int /*field*/, double r) { return 1 + r; }

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    const auto volume = 1 / get<density>(p);
    reduce(p, 1 / (abs(get<momentum>(p)) * volume + sqrt(1.4 * get<pressure>(p) * volume)));
  }
};

/// w = A p, and the sum of p w.
struct cg_product {
  static constexpr kernel_info info{.name = "cg_product",
                                    .inputs = 3,
                                    .outputs = 1,
                                    .rank = 2,
                                    .radius = 1,
                                    .reduce = rafter::reduction::sum};
  enum { u, kx, ky, w };

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    const auto product =
        (1 + get<kx, 1, 0>(p) + get<kx>(p) + get<ky, 0, 1>(p) + get<ky>(p)) * get<u>(p) -
        get<kx, 1, 0>(p) * get<u, 1, 0>(p) - get<kx>(p) * get<u, -1, 0>(p) -
        get<ky, 0, 1>(p) * get<u, 0, 1>(p) - get<ky>(p) * get<u, 0, -1>(p);
    set<w>(p, product);
    reduce(p, product * get<u>(p));
  }
};

struct diffuse {
  static constexpr kernel_info info{
      .name = "diffuse", .inputs = 3, .outputs = 1, .rank = 3, .radius = 1};
  enum { u, sideways, upwards, next };
  template <class Real>
  using fields = rafter::field_types<Real, rafter::varies_along<Real, 0, 1>,
                                     rafter::varies_along<Real, 2>, Real>;

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<next>(p, get<u>(p) +
                     get<sideways>(p) * (get<u, -1, 0, 0>(p) + get<u, 1, 0, 0>(p) +
                                         get<u, 0, -1, 0>(p) + get<u, 0, 1, 0>(p) - 4 * get<u>(p)) +
                     get<upwards>(p) * (get<u, 0, 0, -1>(p) + get<u, 0, 0, 1>(p) - 2 * get<u>(p)));
  }
};

struct hydrostatic {
  static constexpr kernel_info info{
      .name = "hydrostatic", .inputs = 2, .outputs = 1, .rank = 3, .column = true};
  enum { density, thickness, pressure };
  template <class Real>
  using fields = rafter::field_types<Real, rafter::varies_along<Real, 2>, Real>;

  template <class Column>
  KOKKOS_FUNCTION static void apply(Column& column) {
    typename Column::value above = 0;
    for (int z = column.levels() - 1; z >= 0; --z) {
      const auto p = column[z];
      above += 9.81 * get<density>(p) * get<thickness>(p);
      set<pressure>(p, above);
    }
  }
};

/// The electric field's half of a step.
struct yee {
  static constexpr kernel_info info{
      .name = "yee", .inputs = 3, .updated = 3, .rank = 3, .radius = 1};
  enum { hx, hy, hz, ex, ey, ez };

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<ex>(p, get<ex>(p) +
                   0.5 * (get<hz>(p) - get<hz, 0, -1, 0>(p) - get<hy>(p) + get<hy, 0, 0, -1>(p)));
    set<ey>(p, get<ey>(p) +
                   0.5 * (get<hx>(p) - get<hx, 0, 0, -1>(p) - get<hz>(p) + get<hz, -1, 0, 0>(p)));
    set<ez>(p, get<ez>(p) +
                   0.5 * (get<hy>(p) - get<hy, -1, 0, 0>(p) - get<hx>(p) + get<hx, 0, -1, 0>(p)));
  }
};

}  // namespace on_views
