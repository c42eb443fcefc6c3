#include "engine/own_layouts.hpp"

#include <gtest/gtest.h>

#include "engine/host_fields.hpp"
#include "engine/odd_kernels.hpp"
#include "engine/tuned_variants.hpp"

namespace rafter::testing {

/// Its coefficients are powers of two, so that its results are exact.
struct slopes {
  static constexpr kernel_info info{.name = "slopes",
                                    .inputs = 2,
                                    .outputs = 2,
                                    .rank = 2,
                                    .radius = 1,
                                    .edge = edge_rule::clamp};

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<2>(p, get<0, 1, 0>(p) - 2 * get<1, -1, 0>(p));
    set<3>(p, get<1, 0, 1>(p) - 4 * get<0, 0, -1>(p));
  }
};

namespace {

template <class Runs, class T, int Rank>
using own = mapped<Runs, T, Rank, Kokkos::LayoutLeft, device_target::memory>;

template <kernel K, layout Layout>
void check_tuned() {
  check<device_target, K, Layout, tuned_traversal<device_target, K, Layout>>(&grid_family);
}

template <class Runs, class T>
void expect_tuned_traversals(storage_class expected) {
  using grid = own<Runs, T, 2>;
  EXPECT_EQ(storage_of<grid>, expected);
  check_tuned<slopes, grid>();
  check_tuned<busy_point, own<Runs, T, 4>>();

  // An application's own data, by a parameter that only the tuned stencil has.
  using values = separate<T, 2>;
  const auto value = [](int64_t x, int64_t y, int f) {
    return std::clamp<int64_t>(x, 0, 70) + 100 * std::clamp<int64_t>(y, 0, 8) + 1000L * f;
  };
  const grid in("in", {71, 9}, 2), out("out", {71, 9}, 2);
  rafter::deep_copy(in, filled<values>({71, 9}, 2, [&](const auto& at, int f) {
                      return value(at[0], at[1], f);
                    }));
  launch(slopes{}, in, out, {{"block_x", 48}});
  const values found("found", {71, 9}, 2);
  rafter::deep_copy(found, out);
  const auto host = on_host(found);
  each_point<2>(host.extents(), [&](const auto& at) {
    const int64_t x = at[0], y = at[1];
    EXPECT_EQ(host(at, 0), value(x + 1, y, 0) - 2 * value(x - 1, y, 1));
    EXPECT_EQ(host(at, 1), value(x, y + 1, 1) - 4 * value(x, y - 1, 0));
  });
}

TEST(OwnLayout, PaddedRows) {
  expect_tuned_traversals<padded_rows, double>(storage_class::rows);
  check_tuned<rain, own<padded_rows, double, 3>>();
}

TEST(OwnLayout, PaddedRecords) {
  expect_tuned_traversals<blocks_of<1, 1>, double>(storage_class::interleaved);
}

TEST(OwnLayout, BlocksNarrowerAndWiderThanALine) {
  expect_tuned_traversals<blocks_of<4>, double>(storage_class{4});
  expect_tuned_traversals<blocks_of<32>, double>(storage_class{32});
  check_tuned<rain, own<blocks_of<4>, double, 3>>();
}

}  // namespace
}  // namespace rafter::testing
