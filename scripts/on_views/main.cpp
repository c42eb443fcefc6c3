// Times `launch` on plain views against an MDRangePolicy and a vectorised loop over rows, in turns.
// usage: on_views [KERNEL]
#include <cstdio>
#include <random>

#include "kernels.hpp"
#include "rafter/benchmarks/kernels/apps/gather.hpp"
#include "rafter/benchmarks/kernels/apps/smoother.hpp"

namespace on_views {
namespace {

using Kokkos::Iterate;
using Kokkos::LayoutLeft;
using rafter::along;
using rafter::interior;
using rafter::launch;
using rafter::views;
template <unsigned Rank>
using mdrange = Kokkos::MDRangePolicy<Kokkos::Rank<Rank, Iterate::Left, Iterate::Left>>;
using line = Kokkos::View<double*>;
using plane = Kokkos::View<double**, LayoutLeft>;
using cube = Kokkos::View<double***, LayoutLeft>;

constexpr int n = 258;
constexpr int wide = 3602;

template <class View, class... Extents>
View random_view(Extents... extents) {
  static std::minstd_rand random(std::random_device{}());
  View view("field", extents...);
  std::generate_n(view.data(), view.span(),
                  [] { return 1 + std::generate_canonical<float, 24>(random); });
  return view;
}

/// The ways, of which `launch` is the first, return what they reduce. All must give the same from
/// the same `written`.
template <class View>
void compare(const char* name, const View& written,
             const std::vector<std::function<double()>>& ways) {
  const std::vector before(written.data(), written.data() + written.span());
  std::vector<double> expected;
  for (const auto& way : ways) {
    std::ranges::copy(before, written.data());
    const double reduced = way();
    std::vector<double> found(written.data(), written.data() + written.span());
    found.push_back(reduced);
    if (expected.empty()) expected = found;
    if (!std::ranges::equal(found, expected, [](double a, double b) {
          return std::abs(a - b) <= 1e-9 * (1 + std::abs(b));
        }))
      throw std::runtime_error(std::string(name) + " differs from a plain loop");
  }
  constexpr int rounds = 21;
  std::vector<std::vector<double>> ms(ways.size());
  for (int round = 0; round < rounds; ++round) {
    for (size_t w = 0; w < ways.size(); ++w) {
      const Kokkos::Timer timer;
      ways[w]();
      ms[w].push_back(1e3 * timer.seconds());
    }
  }
  std::vector<double> speedup(rounds);
  for (int r = 0; r < rounds; ++r) speedup[r] = std::min(ms[1][r], ms.back()[r]) / ms[0][r];
  std::ranges::sort(speedup);
  for (auto& times : ms) std::ranges::sort(times);
  std::printf("%-12s %9.2f %10.2f %9.2f %8.2f (%.2f-%.2f)\n", name, ms[0][rounds / 2],
              ms[1][rounds / 2], ms.back()[rounds / 2], speedup[rounds / 2], speedup[rounds / 4],
              speedup[3 * rounds / 4]);
}

/// The three ways, for a kernel on the interior of the cube.
template <class Launch, class Point>
std::vector<std::function<double()>> on_cube(const Launch& by_rafter, const Point& point) {
  const auto row = [=](int number) {
    const int j = 1 + number % (n - 2), k = 1 + number / (n - 2);
#pragma omp simd
    for (int64_t i = 1; i < n - 1; ++i) point(i, j, k);
  };
  return {[=] { return by_rafter(), 0.0; },
          [=] {
            return Kokkos::parallel_for(mdrange<3>({1, 1, 1}, {n - 1, n - 1, n - 1}), point), 0.0;
          },
          [=] { return Kokkos::parallel_for((n - 2) * (n - 2), row), 0.0; }};
}

template <class Reducer, class Policy, class Body>
double reduced(const Policy& policy, const Body& body) {
  double result = 0;
  Kokkos::parallel_reduce(policy, body, Reducer(result));
  return result;
}

void time_minimum() {
  const auto rho = random_view<plane>(wide, wide), m = random_view<plane>(wide, wide),
             p = random_view<plane>(wide, wide);
  const auto step = [](double density, double momentum, double pressure) {
    const double volume = 1 / density;
    return 1 / (std::abs(momentum) * volume + std::sqrt(1.4 * pressure * volume));
  };
  const auto point = [=](int64_t i, int64_t j, double& dt) {
    dt = std::min(dt, step(rho(i, j), m(i, j), p(i, j)));
  };
  // GCC vectorises a reduction only on local pointers.
  const auto row = [=](int j, double& dt) {
    const double *a = &rho(0, j), *b = &m(0, j), *c = &p(0, j);
    double least = dt;
#pragma omp simd reduction(min : least)
    for (int64_t i = 2; i < wide - 2; ++i) {
      const double own = step(a[i], b[i], c[i]);
      least = own < least ? own : least;
    }
    dt = least;
  };
  using min = Kokkos::Min<double>;
  compare("time_step", line(),
          {[&] { return launch(time_step{}, views(rho, m, p), interior{2}); },
           [&] { return reduced<min>(mdrange<2>({2, 2}, {wide - 2, wide - 2}), point); },
           [&] { return reduced<min>(Kokkos::RangePolicy<>(2, wide - 2), row); }});
}

void time_product() {
  const auto p = random_view<plane>(wide, wide), kx = random_view<plane>(wide, wide),
             ky = random_view<plane>(wide, wide);
  const plane w("w", wide, wide);
  const auto point = [=](int64_t i, int64_t j, double& sum) {
    const double product = (1 + kx(i + 1, j) + kx(i, j) + ky(i, j + 1) + ky(i, j)) * p(i, j) -
                           kx(i + 1, j) * p(i + 1, j) - kx(i, j) * p(i - 1, j) -
                           ky(i, j + 1) * p(i, j + 1) - ky(i, j) * p(i, j - 1);
    w(i, j) = product;
    sum += product * p(i, j);
  };
  const auto row = [=](int j, double& total) {
    const double *u = &p(0, j), *x = &kx(0, j), *y = &ky(0, j);
    double* to = &w(0, j);
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t i = 2; i < wide - 2; ++i) {
      to[i] = (1 + x[i + 1] + x[i] + y[i + wide] + y[i]) * u[i] - x[i + 1] * u[i + 1] -
              x[i] * u[i - 1] - y[i + wide] * u[i + wide] - y[i] * u[i - wide];
      sum += to[i] * u[i];
    }
    total += sum;
  };
  using sum = Kokkos::Sum<double>;
  compare("cg_product", w,
          {[&] { return launch(cg_product{}, views(p, kx, ky), views(w), interior{2}); },
           [&] { return reduced<sum>(mdrange<2>({2, 2}, {wide - 2, wide - 2}), point); },
           [&] { return reduced<sum>(Kokkos::RangePolicy<>(2, wide - 2), row); }});
}

void time_smoother() {
  const auto f = random_view<cube>(n, n, n), u = random_view<cube>(n, n, n);
  const auto point = [=](int64_t i, int64_t j, int64_t k) {
    u(i, j, k) = 1.0 / 6 *
                 (u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) +
                  u(i, j, k - 1) + u(i, j, k + 1) + f(i, j, k));
  };
  auto ways = on_cube(
      [=] { launch(rafter::apps::smoother{}, views(f, u), interior{1}, rafter::colour{0}); },
      [=](int64_t i, int64_t j, int64_t k) {
        if ((i + j + k) % 2 == 0) point(i, j, k);
      });
  ways.back() = [=] {
    Kokkos::parallel_for((n - 2) * (n - 2), [=](int number) {
      const int j = 1 + number % (n - 2), k = 1 + number / (n - 2);
#pragma omp simd
      for (int64_t i = 2 - (j + k) % 2; i < n - 1; i += 2) point(i, j, k);
    });
    return 0.0;
  };
  compare("smoother", u, ways);
}

void time_diffusion() {
  const auto u = random_view<cube>(n, n, n);
  const auto a = random_view<plane>(n, n);
  const auto b = random_view<line>(n);
  const cube next("next", n, n, n);
  compare("diffuse", next,
          on_cube(
              [=] {
                launch(diffuse{}, views(u, along<0, 1>(a), along<2>(b)), views(next), interior{1});
              },
              [=](int64_t i, int64_t j, int64_t k) {
                next(i, j, k) = u(i, j, k) +
                                a(i, j) * (u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) +
                                           u(i, j + 1, k) - 4 * u(i, j, k)) +
                                b(k) * (u(i, j, k - 1) + u(i, j, k + 1) - 2 * u(i, j, k));
              }));
}

void time_columns() {
  constexpr int side = 500, levels = 64;
  const auto rho = random_view<cube>(side, side, levels);
  const auto dz = random_view<line>(levels);
  const cube p("p", side, side, levels);
  const auto column = [=](int64_t i, int64_t j) {
    double above = 0;
    for (int k = levels - 1; k >= 0; --k) p(i, j, k) = above += 9.81 * rho(i, j, k) * dz(k);
  };
  const auto row = [=](int j) {
    double above[side] = {};
    for (int k = levels - 1; k >= 0; --k) {
#pragma omp simd
      for (int64_t i = 0; i < side; ++i) p(i, j, k) = above[i] += 9.81 * rho(i, j, k) * dz(k);
    }
  };
  compare("hydrostatic", p,
          {[&] { return launch(hydrostatic{}, views(rho, along<2>(dz)), views(p)), 0.0; },
           [&] { return Kokkos::parallel_for(mdrange<2>({0, 0}, {side, side}), column), 0.0; },
           [&] { return Kokkos::parallel_for(side, row), 0.0; }});
}

void time_gather() {
  constexpr int particles = 1 << 24, chunk = 4096;
  const auto kernel = rafter::apps::gather::make(0);
  const auto weight = random_view<Kokkos::View<float*>>(particles);
  const Kokkos::View<int*> cell("cell", particles);
  for (int i = 0; i < particles; ++i)
    cell(i) = static_cast<int>((weight(i) - 1) * (kernel.cells - 1));
  const line felt("felt", particles);
  const auto point = [=, nodes = kernel.nodes](int64_t i) {
    felt(i) = nodes(cell(i)) + weight(i) * (nodes(cell(i) + 1) - nodes(cell(i)));
  };
  const auto row = [=](int64_t c) {
#pragma omp simd
    for (int64_t i = c * chunk; i < (c + 1) * chunk; ++i) point(i);
  };
  compare("gather", felt,
          {[&] { return launch(kernel, views(cell, weight), views(felt)), 0.0; },
           [&] { return Kokkos::parallel_for(particles, point), 0.0; },
           [&] { return Kokkos::parallel_for(particles / chunk, row), 0.0; }});
}

void time_yee() {
  const auto field = [] { return random_view<cube>(n, n, n); };
  const cube hx = field(), hy = field(), hz = field(), ex = field(), ey = field(), ez = field();
  compare("yee", ey,
          on_cube([=] { launch(yee{}, views(hx, hy, hz, ex, ey, ez), interior{1}); },
                  [=](int64_t i, int64_t j, int64_t k) {
                    ex(i, j, k) +=
                        0.5 * (hz(i, j, k) - hz(i, j - 1, k) - hy(i, j, k) + hy(i, j, k - 1));
                    ey(i, j, k) +=
                        0.5 * (hx(i, j, k) - hx(i, j, k - 1) - hz(i, j, k) + hz(i - 1, j, k));
                    ez(i, j, k) +=
                        0.5 * (hy(i, j, k) - hy(i - 1, j, k) - hx(i, j, k) + hx(i, j - 1, k));
                  }));
}

}  // namespace
}  // namespace on_views

int main(int argc, char** argv) try {
  using namespace on_views;
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const std::pair<std::string_view, void (*)()> all[] = {{"time_step", time_minimum},
                                                         {"cg_product", time_product},
                                                         {"smoother", time_smoother},
                                                         {"diffuse", time_diffusion},
                                                         {"hydrostatic", time_columns},
                                                         {"gather", time_gather},
                                                         {"yee", time_yee}};
  std::puts("Kernel       launch ms  MDRange ms  rows ms  Speedup (quartiles)");
  for (const auto& [name, run] : all) {
    if (argc < 2 || name == argv[1]) run();
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
