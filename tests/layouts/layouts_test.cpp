#include <gtest/gtest.h>

#include <random>
#include <set>
#include <vector>

#include "rafter/layouts/aosoa.hpp"
#include "rafter/layouts/field_first.hpp"
#include "rafter/layouts/field_inner.hpp"
#include "rafter/layouts/field_last.hpp"
#include "rafter/layouts/separate.hpp"

namespace rafter {
namespace {

using host = Kokkos::HostSpace;
using left = Kokkos::LayoutLeft;
using right = Kokkos::LayoutRight;

template <class Layout>
std::int64_t offset_in(const Layout& x, const coordinates<4>& at, int field) {
  return &x(at, field) - x.view().data();
}

TEST(Layouts, HaveClimaCoresOffsets) {
  const coordinates<4> shape{63, 4, 4, 5400};
  const field_last<float, 4, left, host> last("last", shape, 3);
  const field_inner<float, 4, left, host> inner("inner", shape, 3);
  const field_first<float, 4, left, host> first("first", shape, 3);
  struct row {
    coordinates<4> at;
    int field;
    std::int64_t last, inner, first;
  };
  for (const auto& r :
       {row{{0, 0, 0, 0}, 0, 0, 0, 0}, row{{1, 0, 0, 0}, 0, 1, 1, 3},
        row{{0, 0, 0, 0}, 1, 5443200, 1008, 1}, row{{0, 0, 0, 1}, 0, 1008, 3024, 3024},
        row{{5, 2, 3, 17}, 2, 10904423, 54311, 54071},
        row{{62, 3, 3, 5399}, 2, 16329599, 16329599, 16329599}}) {
    EXPECT_EQ(offset_in(last, r.at, r.field), r.last);
    EXPECT_EQ(offset_in(inner, r.at, r.field), r.inner);
    EXPECT_EQ(offset_in(first, r.at, r.field), r.first);
  }
}

TEST(Layouts, OrderRightAndAosoaHaveTheirOffsets) {
  // In order right, (1, 2, 3, 4) of 2x3x5x7 is point 200; in order left, point 143.
  const coordinates<4> shape{2, 3, 5, 7};
  const coordinates<4> at{1, 2, 3, 4};
  EXPECT_EQ(offset_in(field_last<float, 4, right, host>("x", shape, 3), at, 2), 602);
  EXPECT_EQ(offset_in(field_first<float, 4, right, host>("x", shape, 3), at, 2), 620);
  EXPECT_EQ(offset_in(field_inner<float, 4, right, host>("x", shape, 3), at, 2), 28 * 21 + 14 + 4);
  EXPECT_EQ(offset_in(aosoa<float, 4, right, host>("x", shape, 3), at, 2), 12 * 48 + 32 + 8);
  EXPECT_EQ(offset_in(aosoa<float, 4, left, host>("x", shape, 3), at, 2), 8 * 48 + 32 + 15);
}

template <class Layout>
void expect_one_place_for_each_element(std::mt19937& random) {
  static_assert(layout<Layout>);
  coordinates<4> shape{};
  for (int d = 0; d < 4; ++d) shape[d] = 1 + static_cast<int>(random() % 5);
  const int fields = 1 + static_cast<int>(random() % 4);
  const field_map map = Layout::map(shape, fields);
  std::vector<float> memory(map.span * map.allocations);
  std::vector<float*> allocations(map.allocations);
  for (int a = 0; a < map.allocations; ++a) allocations[a] = memory.data() + a * map.span;
  const Layout x(allocations.data(), shape, fields);

  std::set<const float*> seen;
  const std::int64_t points = shape[0] * shape[1] * shape[2] * shape[3];
  for (std::int64_t p = 0; p < points; ++p) {
    coordinates<4> at{};
    for (std::int64_t d = 0, rest = p; d < 4; ++d) {
      const auto axis = std::is_same_v<typename Layout::order, left> ? d : 3 - d;
      at[axis] = rest % shape[axis];
      rest /= shape[axis];
    }
    for (int f = 0; f < fields; ++f) {
      ASSERT_EQ(&x(at, f), &x.linear(p, f)) << Layout::name;
      ASSERT_EQ(&x(at, f), allocations[f % map.allocations] + map.offset(p, f)) << Layout::name;
      ASSERT_LT(map.offset(p, f), map.span) << Layout::name;
      seen.insert(&x(at, f));
    }
  }
  EXPECT_EQ(std::ssize(seen), points * fields) << Layout::name;
}

template <class Order>
void check_all(std::mt19937& random) {
  expect_one_place_for_each_element<field_last<float, 4, Order, host>>(random);
  expect_one_place_for_each_element<field_first<float, 4, Order, host>>(random);
  expect_one_place_for_each_element<field_inner<float, 4, Order, host>>(random);
  expect_one_place_for_each_element<separate<float, 4, Order, host>>(random);
  expect_one_place_for_each_element<aosoa<float, 4, Order, host>>(random);
}

TEST(Layouts, CoordinatesLinearIndexAndMapAgree) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 30; ++trial) {
    check_all<left>(random);
    check_all<right>(random);
  }
}

TEST(Layouts, SeparateLabelsItsViewsAndRefusesTooMany) {
  using storage = separate<double, 2, left, host>;
  EXPECT_EQ(storage("u", {3, 4}, 2).view(1).label(), "u1");
  EXPECT_EQ(storage("u", {3, 4}, 2).view(1).use_count(), 2);
  EXPECT_THROW(storage("u", {3, 4}, 65), std::length_error);
}

}  // namespace
}  // namespace rafter
