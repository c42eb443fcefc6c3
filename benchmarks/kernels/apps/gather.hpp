#pragma once

#include "rafter/benchmarks/engine/grid/field_types.hpp"
#include "rafter/benchmarks/engine/kernel/reference.hpp"

namespace rafter::apps {

/// Particles in random order interpolate a field between the two nodes of their cells.
struct gather {
  static constexpr kernel_info info{.name = "gather", .inputs = 2, .outputs = 1};
  enum { cell, weight, felt };
  template <class Real>
  using fields = field_types<int, float, Real>;

  /// Few enough for a second-level cache, as a tile of a real grid is.
  static constexpr int cells = 1 << 14;
  Kokkos::View<const double*> nodes;

  KOKKOS_FUNCTION static double at_node(int i) { return (i * 37 % 1001) / 1001.0; }

  template <class Extents>
  static gather make(const Extents& /*particles*/) {
    const Kokkos::View<double*> values("gather nodes", cells + 1);
    const auto host = Kokkos::create_mirror_view(values);
    for (int i = 0; i <= cells; ++i) host(i) = at_node(i);
    Kokkos::deep_copy(values, host);
    return {values};
  }

  static double initial(int field, double r) { return field == cell ? cells * r : r; }

  template <class Point>
  KOKKOS_FUNCTION void apply(Point& p) const {
    const auto left = lookup(nodes, get<cell>(p));
    set<felt>(p, left + get<weight>(p) * (lookup(nodes, get<cell>(p) + 1) - left));
  }

  static double reference(const neighbours& at) {
    const auto i = static_cast<int>(at(cell));
    return (1 - at(weight)) * at_node(i) + at(weight) * at_node(i + 1);
  }
};

}  // namespace rafter::apps
