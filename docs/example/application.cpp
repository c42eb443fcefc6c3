// A hump of water spreads over a periodic basin. usage: application [TUNING_FILE]
#include <iostream>

#include "shallow_water.hpp"

using field = Kokkos::View<double**, Kokkos::LayoutLeft>;

/// The longest step that is stable, over the spacing.
struct time_step {
  static constexpr rafter::kernel_info info{
      .name = "time_step", .inputs = 3, .reduce = rafter::reduction::min};
  enum { h, hu, hv };

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    const auto flow = max(abs(get<hu>(p)), abs(get<hv>(p))) / get<h>(p);
    reduce(p, 0.25 / (flow + sqrt(9.81 * get<h>(p))));
  }
};

struct total {
  static constexpr rafter::kernel_info info{
      .name = "total", .inputs = 1, .reduce = rafter::reduction::sum};

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    reduce(p, get<0>(p));
  }
};

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const auto tuned =
      argc > 1 ? rafter::launch_parameters::from_file(argv[1]) : rafter::launch_parameters();
  constexpr int n = 256;
  field h("h", n, n), hu("hu", n, n), hv("hv", n, n);
  field next_h("next h", n, n), next_hu("next hu", n, n), next_hv("next hv", n, n);
  Kokkos::parallel_for(
      "hump", Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {n, n}), KOKKOS_LAMBDA(int i, int j) {
        h(i, j) = 1 + Kokkos::exp(-Kokkos::hypot(i - n / 2.0, j - n / 2.0) / 8);
      });

  const double mass = rafter::launch(total{}, rafter::views(h));
  for (int step = 0; step < 200; ++step) {
    const double dt = rafter::launch(time_step{}, rafter::views(h, hu, hv));
    rafter::launch(shallow_water{.dt_over_dx = dt}, rafter::views(h, hu, hv),
                   rafter::views(next_h, next_hu, next_hv), tuned);
    std::swap(h, next_h);
    std::swap(hu, next_hu);
    std::swap(hv, next_hv);
  }

  const rafter::box centre{{n / 2, n / 2}, {n / 2 + 1, n / 2 + 1}};
  const double depth = rafter::launch(total{}, rafter::views(h), centre);
  const bool conserved = std::abs(rafter::launch(total{}, rafter::views(h)) / mass - 1) < 1e-12;
  std::cout << "The depth at the centre fell from 2 to " << depth
            << (conserved ? ", and mass is conserved.\n" : ", but mass was lost.\n");
  return conserved ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
