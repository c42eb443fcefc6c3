#pragma once

#include <cmath>

#include "rafter/benchmarks/engine/kernel/reference.hpp"
#include "rafter/benchmarks/kernels/apps/gradient_streamed.hpp"
#include "rafter/layouts/layout.hpp"
#include "rafter/model/problem.hpp"

namespace rafter::apps {

/// The gradient within each spectral element of a V x 4 x 4 x H grid, on Gauss-Lobatto nodes.
struct gradient {
  static constexpr kernel_info info{.name = "gradient",
                                    .inputs = 1,
                                    .outputs = 2,
                                    .rank = 4,
                                    .flops = 14,
                                    .free_form = true,
                                    .extents = {0, 4, 4, 0}};

  /// The derivative at node i of the cubic that is 1 at node m and 0 at the others.
  template <class T>
  KOKKOS_FUNCTION static constexpr T derivative(int i, int m) {
    constexpr double root = 2.23606797749978969641;
    constexpr double first_rows[2][4] = {{-3, 1.25 * (root + 1), -1.25 * (root - 1), 0.5},
                                         {-0.25 * (root + 1), 0, 0.5 * root, -0.25 * (root - 1)}};
    return static_cast<T>(i < 2 ? first_rows[i][m] : -first_rows[3 - i][3 - m]);
  }

  /// The derivative at one node, from its weights and the values along a line of the element.
  template <class T, class Line>
  RAFTER_FLAT static auto slope(const T (&weight)[4], const Line& at) {
    return weight[0] * at(0) + weight[1] * at(1) + weight[2] * at(2) + weight[3] * at(3);
  }

  /// A GPU's item is a point, and a CPU's is a row of them.
  template <class Layout>
  struct each_point {
    using T = typename Layout::value_type;
    static constexpr bool left = std::is_same_v<typename Layout::order, Kokkos::LayoutLeft>;
    Layout in, out;
    T d[4][4];

    KOKKOS_FUNCTION void operator()(int64_t point) const {
      const int64_t length = in.extents()[left ? 0 : 3];
      stretch(point / length, point % length, point % length + 1);
    }

    RAFTER_HOT_LOOP void row(int64_t number) const {
      stretch(number, 0, in.extents()[left ? 0 : 3]);
    }

    RAFTER_INLINE void stretch(int64_t row, int64_t begin, int64_t end) const {
      const int64_t i = (left ? row : row / 4) % 4, j = (left ? row / 4 : row) % 4;
      // Copies, which no store can change.
      const T di[4] = {d[i][0], d[i][1], d[i][2], d[i][3]};
      const T dj[4] = {d[j][0], d[j][1], d[j][2], d[j][3]};
      RAFTER_INDEPENDENT
      for (int64_t along = begin; along < end; ++along) {
        const int64_t v = left ? along : row / 16, h = left ? row / 16 : along;
        const T first = slope(di, [&](int m) { return in({v, m, j, h}, 0); });
        const T second = slope(dj, [&](int m) { return in({v, i, m, h}, 0); });
        out({v, i, j, h}, 0) = first;
        out({v, i, j, h}, 1) = second;
      }
    }
  };

  template <class Space, class Layout>
  static void run(const Space& space, const Layout& in, const Layout& out) {
    each_point<Layout> body{in, out, {}};
    for (int n = 0; n < 16; ++n)
      body.d[n / 4][n % 4] = derivative<typename Layout::value_type>(n / 4, n % 4);
    using policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<int64_t>>;
    const int64_t rows = 16 * in.extents()[body.left ? 3 : 0];
    if constexpr (Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible) {
      Kokkos::parallel_for("gradient", policy(space, 0, rows), [&](int64_t row) { body.row(row); });
    } else {
      Kokkos::parallel_for("gradient", policy(space, 0, rows * in.extents()[body.left ? 0 : 3]),
                           body);
    }
  }

  /// An item takes `width` elements that are neighbours in memory, and loads each value once.
  template <class Layout>
  struct each_stretch {
    using T = typename Layout::value_type;
    static constexpr bool left = std::is_same_v<typename Layout::order, Kokkos::LayoutLeft>;
    Layout in, out;
    int64_t width, stretches;

    KOKKOS_FUNCTION void operator()(int64_t item) const {
      const int64_t slow = item / stretches;
      const int64_t begin = item % stretches * width;
      const int64_t end = std::min(begin + width, in.extents()[left ? 0 : 3]);
      RAFTER_SIMD
      for (int64_t fast = begin; fast < end; ++fast)
        element(left ? fast : slow, left ? slow : fast);
    }

    RAFTER_INLINE void element(int64_t v, int64_t h) const {
      differentiate<T>([&](int i, int j) { return in({v, i, j, h}, 0); },
                       [&](int i, int j, int field, T value) { out({v, i, j, h}, field) = value; });
    }
  };

  /// One element, from `load(i, j)` to `store(i, j, field, value)`.
  template <class T, class Load, class Store>
  RAFTER_FLAT static void differentiate(const Load& load, const Store& store) {
    decltype(load(0, 0)) f[4][4];
    RAFTER_UNROLL
    for (int n = 0; n < 16; ++n) f[n % 4][n / 4] = load(n % 4, n / 4);
    RAFTER_UNROLL
    for (int n = 0; n < 16; ++n) {
      const int i = n % 4;
      const int j = n / 4;
      const T di[4] = {derivative<T>(i, 0), derivative<T>(i, 1), derivative<T>(i, 2),
                       derivative<T>(i, 3)};
      const T dj[4] = {derivative<T>(j, 0), derivative<T>(j, 1), derivative<T>(j, 2),
                       derivative<T>(j, 3)};
      store(i, j, 0, slope(di, [&](int m) { return f[m][j]; }));
      store(i, j, 1, slope(dj, [&](int m) { return f[i][m]; }));
    }
  }

  static std::vector<parameter> parameters(const machine& m) {
    if (!m.streaming_stores || m.gpu) return {{"width", m.gpu ? 1 : 256, 1, 4096}};
    return {{"width", 256, 1, 4096}, {"stream", 1, 0, 1}};
  }

  template <class Space, class Layout>
  static void run(const Space& space, const Layout& in, const Layout& out,
                  const tuning_values& values) {
    constexpr bool left = each_stretch<Layout>::left;
    if constexpr (Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible) {
      using streamed = gradient_streamed<gradient, typename Layout::value_type, storage_of<Layout>>;
      if (values.contains("stream") && values.at("stream") != 0 && streamed::suits(in))
        return streamed(in, out).run(space);
    }
    const int64_t width = values.at("width");
    const int64_t stretches = ceil_div(in.extents()[left ? 0 : 3], width);
    using policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<int64_t>>;
    Kokkos::parallel_for("gradient", policy(space, 0, stretches * in.extents()[left ? 3 : 0]),
                         each_stretch<Layout>{in, out, width, stretches});
  }

  /// Differentiates Lagrange's polynomials by the product rule.
  static double reference(const grid_values& f, int field) {
    static const auto slopes = [] {
      const double node[4] = {-1, -1 / std::sqrt(5.0), 1 / std::sqrt(5.0), 1};
      std::array<std::array<double, 4>, 4> all{};
      for (int n = 0; n < 64; ++n) {
        const int i = n / 16, m = n / 4 % 4, k = n % 4;
        if (k == m) continue;
        double term = 1 / (node[m] - node[k]);
        for (int l = 0; l < 4; ++l)
          term *= l == m || l == k ? 1 : (node[i] - node[l]) / (node[m] - node[l]);
        all[i][m] += term;
      }
      return all;
    }();
    const int64_t v = f.coordinate(0), i = f.coordinate(1), j = f.coordinate(2),
                  h = f.coordinate(3);
    double sum = 0;
    for (int m = 0; m < 4; ++m)
      sum += field == 1 ? slopes[i][m] * f(0, v, m, j, h) : slopes[j][m] * f(0, v, i, m, h);
    return sum;
  }
};

}  // namespace rafter::apps
