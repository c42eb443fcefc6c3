// Kernels whose data members decide what they read and write, launched in random orders on one
// grid. All values are small whole numbers, so plain loops give exactly the same.
#include <gmock/gmock.h>

#include <random>

#include "engine/fixture.hpp"
#include "engine/host_fields.hpp"
#include "rafter/benchmarks/engine/runtime/families.hpp"

namespace rafter::testing {

/// Each bit adds one neighbour, of the field that evolves or of the fixed one.
struct chosen_neighbours {
  static constexpr kernel_info info{.name = "chosen_neighbours",
                                    .inputs = 2,
                                    .outputs = 1,
                                    .rank = 2,
                                    .radius = 1,
                                    .edge = edge_rule::clamp,
                                    .steps = 2};
  unsigned bits = 0;

  template <class Point>
  KOKKOS_FUNCTION void apply(Point& p) const {
    auto sum = get<0>(p);
    if ((bits & 1) != 0) sum += get<0, 1, 0>(p);
    if ((bits & 2) != 0) sum += get<1, -1, 0>(p);
    if ((bits & 4) != 0) sum += get<1, 0, 1>(p);
    if ((bits & 8) != 0) sum += get<1>(p);
    set<2>(p, sum);
  }
};

/// Each bit sets one field.
template <int Rank>
struct chosen_updates {
  static constexpr kernel_info info{.name = "chosen_updates",
                                    .inputs = 1,
                                    .updated = 2,
                                    .outputs = 1,
                                    .rank = Rank,
                                    .radius = Rank / 2};
  unsigned bits = 0;

  template <class Point>
  KOKKOS_FUNCTION void apply(Point& p) const {
    if ((bits & 1) != 0) set<1>(p, get<1>(p) + get<0, Rank / 2>(p));
    if ((bits & 2) != 0) set<2>(p, get<0>(p));
    if ((bits & 4) != 0) set<3>(p, 2 * get<0>(p));
  }
};

/// The columns that lack the chosen neighbour are skipped. It has a weight for each level.
struct chosen_side {
  static constexpr kernel_info info{
      .name = "chosen_side", .inputs = 1, .updated = 1, .rank = 2, .radius = 1, .column = true};
  int side = 0;
  Kokkos::View<double*> weights;

  template <class Column>
  KOKKOS_FUNCTION void apply(Column& column) const {
    if (column.levels() != weights.extent_int(0)) Kokkos::abort("these are not the grid's levels");
    for (int z = 0; z < column.levels(); ++z) {
      const auto p = column[z];
      set<1>(p, weights(z) * (side < 0 ? get<0, -1>(p) : side > 0 ? get<0, 1>(p) : get<0>(p)));
    }
  }
};

struct short_column {
  static constexpr kernel_info info{
      .name = "short_column", .updated = 1, .rank = 2, .flops = 1, .column = true};

  template <class Column>
  KOKKOS_FUNCTION static void apply(Column& column) {
    if (column.levels() > 40) Kokkos::abort("the grid has only 40 levels");
    for (int z = 0; z < column.levels(); ++z) set<0>(column[z], get<0>(column[z]) + 1);
  }
};

namespace {

using by_rows = separate<double, 2>;
using by_points = field_last<float, 2, Kokkos::LayoutRight>;

/// Half of them have rows of whole cache lines, for which the traversals have paths of their own.
coordinates<2> random_extents(std::mt19937& random) {
  const auto extent = [&] {
    return static_cast<int64_t>(random() % 2 == 0 ? 16 * (1 + random() % 4) : 1 + random() % 50);
  };
  return {extent(), extent()};
}

template <layout Layout>
Layout random_fields(const coordinates<2>& extents, int fields, std::mt19937& random) {
  return filled<Layout>(extents, fields, [&](const auto&, int) { return 1 + random() % 9; });
}

/// Counts the points at which a field is not `expected(i, j)`.
template <layout Layout, class Expected>
int wrong_points(const Layout& x, int field, const Expected& expected) {
  const auto host = on_host(x);
  int wrong = 0;
  each_point<2>(x.extents(),
                [&](const auto& at) { wrong += host(at, field) != expected(at[0], at[1]); });
  return wrong;
}

template <layout Layout>
void expect_neighbours(std::mt19937& random) {
  const auto n = random_extents(random);
  const auto in = random_fields<Layout>(n, 2, random);
  const auto before = on_host(in);
  const Layout out("out", n, 1);
  for (int call = 0; call < 6; ++call) {
    const unsigned bits = random() % 16;
    const auto step = [&](const auto& u, int64_t i, int64_t j) {
      return u(i, j) + (bits & 1) * u(std::min(i + 1, n[0] - 1), j) +
             (bits >> 1 & 1) * before({std::max<int64_t>(i - 1, 0), j}, 1) +
             (bits >> 2 & 1) * before({i, std::min(j + 1, n[1] - 1)}, 1) +
             (bits >> 3) * before({i, j}, 1);
    };
    const auto start = [&](int64_t i, int64_t j) { return before({i, j}, 0); };
    const auto first = [&](int64_t i, int64_t j) { return step(start, i, j); };
    launch(chosen_neighbours{bits}, in, out);
    EXPECT_EQ(wrong_points(out, 0, [&](int64_t i, int64_t j) { return step(first, i, j); }), 0)
        << Layout::name << ' ' << n[0] << 'x' << n[1] << " bits " << bits;
  }
}

template <int Rank, layout Layout>
void expect_updates(std::mt19937& random) {
  const auto n = random_extents(random);
  const auto in = random_fields<Layout>(n, 3, random);
  const Layout out("out", n, 1);
  for (int call = 0; call < 8; ++call) {
    const unsigned bits = random() % 8;
    const auto before = on_host(in);
    if (bits < 4) {
      EXPECT_THROW(launch(chosen_updates<Rank>{bits}, in, out), std::invalid_argument);
      continue;
    }
    launch(chosen_updates<Rank>{bits}, in, out);
    for (int f = 1; f <= 3; ++f) {
      const auto expected = [&](int64_t i, int64_t j) {
        const bool edge = Rank > 0 && (i == 0 || j == 0 || i == n[0] - 1 || j == n[1] - 1);
        if (edge || (bits >> (f - 1) & 1) == 0) return before({i, j}, f % 3);
        return f == 1 ? before({i, j}, 1) + before({i + Rank / 2, j}, 0)
                      : (f - 1) * before({i, j}, 0);
      };
      EXPECT_EQ(wrong_points(f < 3 ? in : out, f % 3, expected), 0)
          << Layout::name << ' ' << n[0] << 'x' << n[1] << " bits " << bits << " field " << f;
    }
  }
}

TEST(Launch, MembersChooseTheNeighbours) {
  std::mt19937 random(1);
  for (int grid = 0; grid < 12; ++grid) {
    expect_neighbours<by_rows>(random);
    expect_neighbours<by_points>(random);
  }
}

TEST(Launch, AnUpdatedFieldThatIsNotSetStaysAndAnOutputMustBeSet) {
  std::mt19937 random(2);
  for (int grid = 0; grid < 8; ++grid) {
    expect_updates<2, by_rows>(random);
    expect_updates<2, by_points>(random);
    expect_updates<0, by_points>(random);
  }
}

TEST(Launch, MembersChooseTheColumnsThatAreSkipped) {
  std::mt19937 random(3);
  for (int grid = 0; grid < 8; ++grid) {
    const auto n = random_extents(random);
    const auto x = random_fields<by_rows>(n, 2, random);
    const Kokkos::View<double*> weights("weights", n[1]);
    for (int call = 1; call <= 6; ++call) {
      const int side = static_cast<int>(random() % 3) - 1;
      const auto before = on_host(x);
      Kokkos::deep_copy(weights, call);
      launch(chosen_side{side, weights}, x);
      const auto expected = [&](int64_t i, int64_t z) {
        return i + side < 0 || i + side == n[0] ? before({i, z}, 1)
                                                : call * before({i + side, z}, 0);
      };
      EXPECT_EQ(wrong_points(x, 1, expected), 0) << n[0] << 'x' << n[1] << " side " << side;
    }
  }
}

TEST(Interface, AMeasuredColumnKernelSeesNoMoreLevelsThanTheGridHas) {
  std::vector<variant> one;
  using storage = arrays<device_target, double, 2>;
  add_variant<device_target, short_column, storage,
              plain_traversal<device_target::space, short_column, storage>>(
      one, {"test", &grid_family, "mdrange", ""});
  EXPECT_EQ(verify(one.front(), {9, 40}), std::nullopt);
  EXPECT_EQ(problem_of(one.front(), {9, 40}).kernel.flops, 1);
}

}  // namespace
}  // namespace rafter::testing
