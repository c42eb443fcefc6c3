// The heat equation on a periodic grid that is divided among the MPI ranks.
#include <cstdio>
#include <numbers>
#include <rafter/halo.hpp>

constexpr int side = 50, steps = 20;
constexpr double angle = 2 * std::numbers::pi / side;

/// The largest difference from the exact solution on this rank.
double solve() {
  rafter::halo halo(MPI_COMM_WORLD, {.points = {side, side}, .corners = false});
  const int64_t nx = halo.extent(0), ny = halo.extent(1), x0 = halo.first(0), y0 = halo.first(1);
  Kokkos::View<double**> now("now", nx, ny), next("next", nx, ny);
  const Kokkos::MDRangePolicy<Kokkos::Rank<2>> owned({1, 1}, {nx - 1, ny - 1});

  Kokkos::parallel_for(
      owned,
      KOKKOS_LAMBDA(int64_t i, int64_t j) { now(i, j) = Kokkos::sin(angle * (x0 + i + y0 + j)); });
  for (int step = 0; step < steps; ++step) {
    halo.exchange(now);
    Kokkos::parallel_for(
        owned, KOKKOS_LAMBDA(int64_t i, int64_t j) {
          next(i, j) = (now(i - 1, j) + now(i + 1, j) + now(i, j - 1) + now(i, j + 1)) / 4;
        });
    std::swap(now, next);
  }

  const double decay = std::pow(std::cos(angle), steps);
  double error = 0;
  Kokkos::parallel_reduce(
      owned,
      KOKKOS_LAMBDA(int64_t i, int64_t j, double& most) {
        most = Kokkos::max(most,
                           Kokkos::abs(now(i, j) - decay * Kokkos::sin(angle * (x0 + i + y0 + j))));
      },
      Kokkos::Max<double>(error));
  return error;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  Kokkos::initialize(argc, argv);
  const bool right = solve() < 1e-12;
  std::puts(right ? "the wave decayed as it should" : "the solution is wrong");
  Kokkos::finalize();
  MPI_Finalize();
  return right ? 0 : 1;
}
