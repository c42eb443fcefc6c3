// A hump of water spreads over a periodic basin. usage: application [TUNING_FILE]
#include <cmath>
#include <iostream>

#include "shallow_water.hpp"

// The one line to change.
using state = rafter::separate<double, 2, Kokkos::LayoutLeft>;

constexpr int n = 256;

double mass_of(const state& x) {
  double mass = 0;
  Kokkos::parallel_reduce(
      "mass", n * n, KOKKOS_LAMBDA(int p, double& sum) { sum += x.linear(p, shallow_water::h); },
      mass);
  return mass;
}

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const auto tuned =
      argc > 1 ? rafter::launch_parameters::from_file(argv[1]) : rafter::launch_parameters();
  state now("now", {n, n}, 3);
  state next("next", {n, n}, 3);

  const auto host = rafter::create_mirror(now);
  for (int j = 0; j < n; ++j) {
    for (int i = 0; i < n; ++i) {
      host({i, j}, shallow_water::h) = 1 + std::exp(-std::hypot(i - n / 2.0, j - n / 2.0) / 8);
      host({i, j}, shallow_water::hu) = host({i, j}, shallow_water::hv) = 0;
    }
  }
  rafter::deep_copy(now, host);

  const double mass = mass_of(now);
  for (int step = 0; step < 200; ++step) {
    rafter::launch(shallow_water{}, now, next, tuned);
    std::swap(now, next);
  }

  rafter::deep_copy(host, now);
  const bool conserved = std::abs(mass_of(now) / mass - 1) < 1e-12;
  std::cout << "The depth at the centre fell from 2 to " << host({n / 2, n / 2}, shallow_water::h)
            << (conserved ? ", and mass is conserved.\n" : ", but mass was lost.\n");
  return conserved ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
