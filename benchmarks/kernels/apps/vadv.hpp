#pragma once

#include <vector>

#include "rafter/benchmarks/engine/kernel/reference.hpp"

namespace rafter::apps {

/// Implicit vertical advection: a tridiagonal solve in each column, by the Thomas algorithm.
struct vadv {
  static constexpr kernel_info info{.name = "vadv",
                                    .inputs = 4,
                                    .updated = 1,
                                    .rank = 3,
                                    .radius = 1,
                                    .column = true,
                                    .scratch = 2};
  enum { stage, position, tendency, w, out, upper, right };
  double inverse_step = 0.15;

  static double initial(int field, double r) { return (field == w ? 0.1 : 1) * (2 * r - 1); }

  template <class Column>
  KOKKOS_FUNCTION void apply(Column& column) const {
    using value = typename Column::value;
    const int top = column.levels() - 1;
    // Carried up from the level below: minus its c, the rise of stage, and its eliminated row.
    value a = 0;
    value rise = 0;
    value last_upper = 0;
    value last_right = 0;
    for (int z = 0; z <= top; ++z) {
      const auto p = column[z];
      const value c = z < top ? 0.125 * (get<w, 0, 0, 1>(p) + get<w, 1, 0, 1>(p)) : value(0);
      const value next_rise = get<stage, 0, 0, 1>(p) - get<stage>(p);
      const value known = inverse_step * get<position>(p) + get<tendency>(p) + get<out>(p) +
                          a * rise - c * next_rise;
      const value pivot = 1 / (inverse_step - a - c - a * last_upper);
      set<upper>(p, last_upper = c * pivot);
      set<right>(p, last_right = (known - a * last_right) * pivot);
      a = -c;
      rise = next_rise;
    }
    value s = 0;
    for (int z = top; z >= 0; --z) {
      const auto p = column[z];
      s = get<right>(p) - get<upper>(p) * s;
      set<out>(p, inverse_step * (s - get<position>(p)));
    }
  }

  /// Eliminates from the top down, which `apply` does not.
  void reference(const neighbours& at, const results& to) const {
    const int n = at.levels;
    const auto wind = [&](int z) {
      return z == 0 || z == n ? 0 : (at(w, 0, 0, z) + at(w, 1, 0, z)) / 2;
    };
    const auto change = [&](int z, int next) {
      return next < 0 || next == n ? 0 : at(stage, 0, 0, next) - at(stage, 0, 0, z);
    };
    std::vector<double> factor(n + 1);
    std::vector<double> offset(n + 1);
    for (int z = n - 1; z >= 0; --z) {
      const double a = -wind(z) / 4;
      const double c = wind(z + 1) / 4;
      const double known = inverse_step * at(position, 0, 0, z) + at(tendency, 0, 0, z) +
                           at(out, 0, 0, z) - a * change(z, z - 1) - c * change(z, z + 1);
      const double diagonal = inverse_step - a - c + c * factor[z + 1];
      factor[z] = -a / diagonal;
      offset[z] = (known - c * offset[z + 1]) / diagonal;
    }
    double s = 0;
    for (int z = 0; z < n; ++z) {
      s = factor[z] * s + offset[z];
      to(out, z) = inverse_step * (s - at(position, 0, 0, z));
    }
  }
};

}  // namespace rafter::apps
