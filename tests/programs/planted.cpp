// Kernels whose bytes, flops and faults are known, under labels that give nothing away.
// usage: planted counts|faults|mended|grow|shrink|cycle STEPS
#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <random>
#include <string>

namespace {

using space = Kokkos::DefaultHostExecutionSpace;
template <class Data, class Layout = Kokkos::LayoutRight>
using view = Kokkos::View<Data, Layout, Kokkos::HostSpace>;
constexpr long side = 1024, n = side * side;

template <class Body>
void loop(const char* label, long end, const Body& body) {
  Kokkos::parallel_for(label, Kokkos::RangePolicy<space>(0, end), body);
}

/// In rows that the compiler can vectorise.
template <class Body>
void vector_loop(const char* label, long end, const Body& body) {
  loop(label, end / side, [=](long row) {
#pragma omp simd
    for (long i = row * side; i < (row + 1) * side; ++i) body(i);
  });
}

void counts(int steps) {
  const view<double*> a("a", n), b("b", n), c("c", n);
  const view<float*> x("x", n), y("y", n);
  const view<double**> u("u", side, side), v("v", side, side);
  using team = Kokkos::TeamPolicy<space>;
  for (int s = 0; s < steps; ++s) {
    vector_loop("k1", n, [=](long i) { a(i) = b(i) + 3 * c(i); });
    vector_loop("k2", n, [=](long i) { y(i) = 0.5F * y(i) + x(i) * x(i); });
    loop("k3", n / 16, [=](long i) {
      double value = b(i);
      for (int r = 0; r < 200; ++r) value = value * 0.999 + c(i);
      a(i) = value;
    });
    double sum = 0;
    Kokkos::parallel_reduce(
        "k4", Kokkos::RangePolicy<space>(0, n), [=](long i, double& own) { own += a(i) * b(i); },
        sum);
    Kokkos::parallel_for(
        "k5", Kokkos::MDRangePolicy<space, Kokkos::Rank<2>>({1, 1}, {side - 1, side - 1}),
        [=](long i, long j) {
          v(i, j) = 0.25 * (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1));
        });
    Kokkos::parallel_for("k6", team(side, 1), [=](const team::member_type& member) {
      const int i = member.league_rank();
      double dot = 0;
      Kokkos::parallel_reduce(
          Kokkos::TeamThreadRange(member, side),
          [&](long j, double& own) { own += u(i, j) * b(j); }, dot);
      c(i) = dot;
    });
    Kokkos::parallel_reduce(
        "k7", Kokkos::RangePolicy<space>(side, n - side),
        [=](long i, double& own) { own += a(i) * (a(i - side) + a(i + side)); }, sum);
    loop("k8", n - 2 * side, [=](long i) { b(i + side) = 0.5 * (b(i) + b(i + 2 * side)); });
    Kokkos::deep_copy(Kokkos::subview(u, Kokkos::ALL, 0), Kokkos::subview(v, Kokkos::ALL, 7));
  }
}

/// Each kernel has one fault, or none if it is `mended`.
void faults(int steps, bool mended) {
  const view<double*> a("a", n), b("b", n), few("few", 8);
  const view<double**> u("u", side, side), v("v", side, side);
  const view<double* [8]> records("p", n / 4);
  const view<double* [8], Kokkos::LayoutLeft> fields("q", n / 4);
  const view<int*> order("order", n);
  std::iota(order.data(), order.data() + n, 0);
  if (!mended) std::shuffle(order.data(), order.data() + n, std::minstd_rand(1));  // NOLINT
  view<double*> work("work", n);
  const unsigned width = side + (steps < 0 ? 1 : 0) * std::rand();  // NOLINT
  for (int s = 0; s < steps; ++s) {
    if (mended) {
      vector_loop("k1", n, [=](long i) { v.data()[i] = 2 * u.data()[i]; });
      vector_loop("k2", n / 4, [=](long i) { fields(i, 0) += fields(i, 1); });
      vector_loop("k4", n, [=](long i) { a(i) = 2 * b(i) + 1; });
    } else {
      loop("k1", side, [=](long j) {
        for (long i = 0; i < side; ++i) v(i, j) = 2 * u(i, j);
      });
      loop("k2", n / 4, [=](long i) { records(i, 0) += records(i, 1); });
      loop("k4", n, [=](long i) {
        if (i % width % (width - 1) > 0) a(i) = Kokkos::sqrt(b(i) + 1);
      });
      work = view<double*>("work", n);
      for (int i = 0; i < 40; ++i) loop("k5", 8, [=](long j) { few(j) += 1; });
    }
    vector_loop("k3", n, [=](long i) { work(i) = b(order(i)); });
  }
}

void sizes(int steps, const std::string& how) {
  const view<double*> a("a", 4 * n), b("b", 4 * n);
  for (int s = 0; s < steps; ++s) {
    const bool large = how == "grow" ? 2 * s >= steps : 4 * s < steps;
    const long count = how == "cycle" ? 4 * n >> 3 * (s % 4) : large ? 4 * n : n / 4;
    vector_loop("k1", count, [=](long i) { a(i) = b(i) + 1; });
  }
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const Kokkos::ScopeGuard guard(argc, argv);
  const std::string mode = argv[1];
  const int steps = std::atoi(argv[2]);
  if (mode == "counts") {
    counts(steps);
  } else if (mode == "faults" || mode == "mended") {
    faults(steps, mode == "mended");
  } else {
    sizes(steps, mode);
  }
}
