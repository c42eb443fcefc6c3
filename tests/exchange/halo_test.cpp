#include "rafter/halo.hpp"

#include <gtest/gtest.h>

#include "engine/fixture.hpp"
#include "engine/host_fields.hpp"
#include "rafter/benchmarks/select/plan.hpp"
#include "rafter/benchmarks/select/selection.hpp"

namespace rafter::testing {
namespace {

/// Of a periodic grid of 21 x 3 x 2 with three layers of ghost cells.
double periodic_value(const coordinates<3>& at, int field, bool with_ghosts) {
  const bool owned = at[0] >= 3 && at[0] < 24 && at[1] >= 3 && at[1] < 6 && at[2] >= 3 && at[2] < 5;
  return owned || with_ghosts
             ? (at[0] + 18) % 21 + 100 * (at[1] % 3) + 1000 * ((at[2] + 1) % 2) + 10'000L * field
             : -1;
}

template <layout Layout>
void expect_periodic_ghosts() {
  using plain = separate<typename Layout::value_type, 3, typename Layout::order>;
  halo ghosts({.points = {21, 3, 2}, .width = 3});
  const coordinates<3> extents{ghosts.extent(0), ghosts.extent(1), ghosts.extent(2)};
  const Layout x("x", extents, 3);
  const plain found("found", extents, 3);
  rafter::deep_copy(x, filled<plain>(extents, 3, [](const auto& at, int f) {
                      return periodic_value(at, f, false);
                    }));
  ghosts.exchange(x);
  rafter::deep_copy(found, x);
  const auto host = on_host(found);
  each_point<3>(extents, [&](const auto& at) {
    for (int f = 0; f < 3; ++f) ASSERT_EQ(host(at, f), periodic_value(at, f, true)) << Layout::name;
  });
}

TEST(Halo, OneProcessIsItsOwnNeighbourInAnyLayout) {
  expect_periodic_ghosts<field_first<double, 3, Kokkos::LayoutLeft>>();
  expect_periodic_ghosts<field_last<float, 3, Kokkos::LayoutRight>>();
  expect_periodic_ghosts<field_inner<double, 3, Kokkos::LayoutRight>>();
  expect_periodic_ghosts<aosoa_of<4, float, 3, Kokkos::LayoutRight>>();
}

TEST(Halo, TakesViewsOfSeveralTypesAndLeavesAClosedBoundaryAlone) {
  using host = Kokkos::HostSpace;
  halo<host_target::space> ghosts({.points = {4, 3}, .periodic = {true, false}});
  const Kokkos::View<int**, Kokkos::LayoutRight, host> mask("mask", 6, 5);
  const Kokkos::View<double***, Kokkos::LayoutLeft, host> state("state", 2, 6, 5);
  for (int i = 0; i < 30; ++i)
    state(1, i % 6, i / 6) = state(0, i % 6, i / 6) = mask(i % 6, i / 6) = i;
  ghosts.start(mask, views(Kokkos::subview(state, 1, Kokkos::ALL, Kokkos::ALL)));
  EXPECT_THROW(ghosts.start(mask), std::logic_error);
  ghosts.finish();
  for (int i = 0; i < 30; ++i) {
    const int x = i % 6, y = i / 6,
              wanted = y == 0 || y == 4 ? i
                       : x == 0         ? i + 4
                       : x == 5         ? i - 4
                                        : i;
    EXPECT_EQ(mask(x, y), wanted);
    EXPECT_EQ(state(1, x, y), wanted);
    EXPECT_EQ(state(0, x, y), i);
  }
  EXPECT_THROW(ghosts.exchange(state), std::invalid_argument);
  EXPECT_THROW(ghosts.exchange(Kokkos::View<int**, host>("owned", 4, 3)), std::invalid_argument);
}

TEST(Halo, TheCopiesForAGpuFillTheSameCells) {
  const auto exchange = make_exchange<target<device_target::space, true>>(
      {}, {{.points = {21, 3, 2}, .width = 3}, 0, 1}, nullptr);
  for (const bool in_steps : {false, true}) {
    const auto x = filled<separate<double, 3>>(
        {27, 9, 8}, 2, [](const auto& at, int f) { return periodic_value(at, f, false); });
    const halo_fields fields{{x.data(0), 8, 0, 0, {1, 27, 243}},
                             {x.data(1), 8, 0, 0, {1, 27, 243}}};
    if (in_steps) {
      exchange->exchange_in_steps(fields);
    } else {
      exchange->start(fields);
      exchange->finish();
    }
    const auto host = on_host(x);
    each_point<3>(x.extents(),
                  [&](const auto& at) { ASSERT_EQ(host(at, 1), periodic_value(at, 1, true)); });
  }
}

TEST(Halo, EveryCaseVerifiesAtAwkwardShapes) {
  const auto cases = select(builtin(), {{"halo"},
                                        {{"shape", "1x1x1,37x5x9,30x12x14"},
                                         {"halo", "1,4"},
                                         {"fields", "1,3"},
                                         {"backend", "all"}}})
                         .cases;
  for (const auto& c : cases) {
    const machine& m = facts_of(c.source->backend);
    problem task = plan(c, m);
    if (task.tuning.contains("stream")) task.tuning["stream"] = task.blocks.halo % 2;
    ASSERT_EQ(c.source->make(task, m)->verify().value_or(""), "") << c.name;
  }
  EXPECT_GE(cases.size(), 180);
}

}  // namespace
}  // namespace rafter::testing
