// Kernels that reduce, have colours or declare their fields, as `rafter run` measures them.
#include <gtest/gtest.h>

#include "engine/tuned_variants.hpp"
#include "rafter/benchmarks/kernels/apps/smoother.hpp"
#include "rafter/model/work.hpp"

namespace rafter::testing {

struct mixed_stencil {
  static constexpr kernel_info info{.name = "mixed_stencil",
                                    .inputs = 4,
                                    .updated = 1,
                                    .outputs = 2,
                                    .rank = 3,
                                    .radius = 1,
                                    .reduce = reduction::sum};
  template <class Real>
  using fields = field_types<Real, float, varies_along<Real, 0, 1>, varies_along<float, 2>,
                             std::int64_t, Real, float>;

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    const auto flux =
        get<2, 1, 0, 0>(p) * get<0, -1, 0, 0>(p) - get<3, 0, 0, 1>(p) * get<1, 0, 1, -1>(p);
    set<4>(p, get<4>(p) + 3 * get<1>(p));
    set<5>(p, flux);
    set<6>(p, get<0>(p));
    reduce(p, flux);
  }
};

struct least_in_column {
  static constexpr kernel_info info{.name = "least_in_column",
                                    .inputs = 2,
                                    .outputs = 1,
                                    .rank = 2,
                                    .column = true,
                                    .reduce = reduction::min};
  template <class Real>
  using fields = field_types<Real, varies_along<Real, 1>, Real>;
  Kokkos::View<double*, Kokkos::SharedSpace> weights;

  static least_in_column make(const coordinates<2>& extents) {
    const decltype(weights) all("weights", extents[1]);
    for (int z = 0; z < extents[1]; ++z) all(z) = z % 3 - 1;
    return {all};
  }

  template <class Column>
  KOKKOS_FUNCTION void apply(Column& column) const {
    typename Column::value total = 0;
    for (int z = 0; z < column.levels(); ++z) {
      total += lookup(weights, get<0>(column[z]) + z - 1) * get<1>(column[z]);
      set<2>(column[z], total);
      reduce(column[z], total);
    }
  }
};

/// Its reference gives the wrong maximum.
struct wrong_maximum {
  static constexpr kernel_info info{.name = "wrong_maximum", .inputs = 1, .reduce = reduction::max};
  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    reduce(p, get<0>(p));
  }
  static double reference(const neighbours& at) { return at(0) + 1e-9; }
};

namespace {

template <class Target, kernel K, layout Layout, bool Tuned = true>
void check_box() {
  check<Target, K, Layout, measured_box<Target, K, Layout, Tuned>>(&grid_family);
}

TEST(MeasuredBox, MixedTypesAndRanksInEveryClassOfStorage) {
  using memory = device_target::memory;
  check_box<device_target, mixed_stencil, field_first<double, 3, Kokkos::LayoutLeft, memory>>();
  check_box<device_target, mixed_stencil, aosoa<double, 3, Kokkos::LayoutRight, memory>>();
  check_box<device_target, mixed_stencil, field_inner<float, 3, Kokkos::LayoutLeft, memory>,
            false>();
  check_box<device_target, least_in_column, separate<float, 2, Kokkos::LayoutLeft, memory>>();
  check_box<device_target, least_in_column, field_last<double, 2, Kokkos::LayoutRight, memory>,
            false>();
}

#ifndef RAFTER_HAS_DEVICE
TEST(MeasuredBox, TheGpusTraversalOnTheHost) {
  using teams = target<host_target::space, true>;
  check_box<teams, mixed_stencil, aosoa<double, 3>>();
  check_box<teams, least_in_column, separate<double, 2>>();
  check_box<teams, apps::smoother, separate<double, 3>>();
}
#endif

template <kernel K, int Rank>
variant variant_of() {
  using storage = arrays<device_target, double, Rank>;
  std::vector<variant> one;
  add_variant<device_target, K, storage, measured_box<device_target, K, storage, false>>(
      one, {"test", &grid_family, "plain", ""});
  return one.front();
}

TEST(MeasuredBox, AWrongReductionFails) {
  EXPECT_NE(verify(variant_of<wrong_maximum, 1>(), {1000}).value_or("").find("the maximum is"),
            std::string::npos);
}

TEST(MeasuredBox, BytesAreCountedAtEachFieldsOwnTypeAndRank) {
  const auto useful = [](const variant& v, const std::vector<int64_t>& shape) {
    return count_work(problem_of(v, shape), facts_of(v.backend)).useful_bytes;
  };
  // Two fields of the grid, a profile and a table.
  EXPECT_DOUBLE_EQ(useful(variant_of<least_in_column, 2>(), {100, 30}),
                   2 * 8 * 3000 + 8 * 30 + 8 * 30);
  for (const auto& v : builtin().variants) {
    if (v.family != "apps" || v.outline.element_bytes != 8) continue;
    if (v.outline.kernel.name == "gather") {
      EXPECT_DOUBLE_EQ(useful(v, {100'000}), (4 + 4 + 8) * 100'000 + 8 * 16'385);
    } else if (v.outline.kernel.name == "smoother") {
      // All of u is read, but only half of it is written, and half of the right side read.
      EXPECT_DOUBLE_EQ(useful(v, {10, 10, 10}), 2 * 8 * 1000);
    }
  }
}

}  // namespace
}  // namespace rafter::testing
