// `launch` on views with random strides, boxes and types, against plain loops on the host. All
// values are small whole numbers, so both give exactly the same.
#include <gmock/gmock.h>

#include <random>

#include "engine/host_fields.hpp"

namespace rafter::testing {

/// Reads a coefficient of lower rank, and neighbours on one side of the last dimension.
template <edge_rule Edge>
struct weighted {
  static constexpr kernel_info info{.name = "weighted",
                                    .inputs = 2,
                                    .updated = 1,
                                    .outputs = 1,
                                    .rank = 3,
                                    .radius = 2,
                                    .edge = Edge,
                                    .reduce = reduction::sum};
  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    const auto slope = get<0, 1, 0, 0>(p) - get<0, -2, 0, 1>(p) + get<1, 0, -1, 0>(p) * get<0>(p);
    set<2>(p, get<2>(p) + coordinate<0>(p) + 2 * coordinate<1>(p) + 3 * coordinate<2>(p));
    set<3>(p, slope);
    reduce(p, slope);
  }
};

struct red_black {
  static constexpr kernel_info info{.name = "red_black",
                                    .inputs = 1,
                                    .updated = 1,
                                    .rank = 3,
                                    .radius = 1,
                                    .reduce = reduction::max,
                                    .colours = 2};
  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    const auto next = get<1, -1, 0, 0>(p) + get<1, 1, 0, 0>(p) - get<1, 0, 1, 0>(p) +
                      get<1, 0, 0, -1>(p) + get<0>(p);
    set<1>(p, next);
    reduce(p, next);
  }
};

/// Sums downwards through a scratch field, and reads one level and one column further.
struct from_above {
  static constexpr kernel_info info{.name = "from_above",
                                    .inputs = 2,
                                    .outputs = 1,
                                    .rank = 3,
                                    .radius = 1,
                                    .edge = edge_rule::clamp,
                                    .column = true,
                                    .scratch = 1,
                                    .reduce = reduction::min};
  template <class Column>
  KOKKOS_FUNCTION static void apply(Column& column) {
    typename Column::value total = 0;
    for (int z = column.levels() - 1; z >= 0; --z) {
      total += get<0, 0, -1, 1>(column[z]) * get<1>(column[z]);
      set<3>(column[z], total);
    }
    for (int z = 0; z < column.levels(); ++z) {
      const auto p = column[z];
      set<2>(p, get<3>(p) + coordinate<2>(p));
      reduce(p, get<3>(p));
    }
  }
};

struct interpolate {
  static constexpr kernel_info info{.name = "interpolate", .inputs = 2, .outputs = 2};
  Kokkos::View<const float*> table;
  template <class Point>
  KOKKOS_FUNCTION void apply(Point& p) const {
    set<2>(p, get<1>(p) * lookup(table, get<0>(p) + 1) + floor(get<1>(p) - 2.25));
    set<3>(p, 0.5 * get<0>(p) + 1);
  }
};

/// Of what whole layouts can run too.
struct two_shifts {
  static constexpr kernel_info info{.name = "two_shifts",
                                    .inputs = 2,
                                    .outputs = 1,
                                    .rank = 3,
                                    .radius = 1,
                                    .edge = edge_rule::clamp,
                                    .steps = 2};
  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<2>(p, get<0, -1, 0, 0>(p) + get<1, 0, 0, 1>(p));
  }
};

namespace {

using triple = std::array<int64_t, 3>;

template <class Visit>
void each_in(const triple& low, const triple& high, const Visit& visit) {
  for (int64_t i = low[0]; i < high[0]; ++i) {
    for (int64_t j = low[1]; j < high[1]; ++j) {
      for (int64_t k = low[2]; k < high[2]; ++k) visit(i, j, k);
    }
  }
}

/// A view somewhere in a larger allocation, with what the whole allocation should hold.
template <class T>
struct strided_field {
  Kokkos::View<T*> all;
  Kokkos::View<T***, Kokkos::LayoutStride> view;
  std::vector<T> expected;
  triple step{};
  int64_t first;

  /// `order` is of the dimensions, the fastest first. `gaps` allows idle elements.
  strided_field(const triple& n, const std::array<int, 3>& order, bool gaps, std::mt19937& random)
      : first(gaps ? static_cast<int64_t>(random() % 9) : 0) {
    int64_t span = gaps && random() % 4 == 0 ? 3 : 1;
    for (const int d : order) {
      step[d] = span;
      span *= n[d] + (gaps ? static_cast<int64_t>(random() % 3) : 0);
    }
    expected.resize(first + span + 8);
    for (auto& value : expected) value = static_cast<T>(1 + random() % 9);
    all = Kokkos::View<T*>("all", expected.size());
    Kokkos::deep_copy(all, Kokkos::View<T*, Kokkos::HostSpace>(expected.data(), expected.size()));
    view = decltype(view)(all.data() + first,
                          Kokkos::LayoutStride(n[0], step[0], n[1], step[1], n[2], step[2]));
  }

  T& operator()(int64_t i, int64_t j, int64_t k) {
    return expected[first + i * step[0] + j * step[1] + k * step[2]];
  }

  void check() const {
    const auto found = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), all);
    EXPECT_TRUE(std::equal(expected.begin(), expected.end(), found.data()));
  }
};

struct random_grid {
  std::mt19937& random;
  std::array<int, 3> order{0, 1, 2};
  triple n{}, low{}, high{};
  bool gaps;

  explicit random_grid(std::mt19937& source) : random(source), gaps(random() % 4 != 0) {
    if (random() % 2 == 0) order = {2, 1, 0};
    for (int d = 0; d < 3; ++d) {
      n[d] = 1 + static_cast<int64_t>(random() % (random() % 3 == 0 ? 90 : 7));
      if (d == order[0] && random() % 2 == 0) n[d] += 40;
      low[d] = std::min(static_cast<int64_t>(random() % 4), n[d] - 1);
      high[d] = std::max(low[d], n[d] - static_cast<int64_t>(random() % 4));
    }
  }

  template <class T>
  strided_field<T> field() const {
    auto own = order;
    if (gaps && random() % 8 == 0) std::shuffle(own.begin(), own.end(), random);
    return {n, own, gaps, random};
  }
  box part() const { return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}}; }
  int64_t at(edge_rule edge, int64_t c, int d) const {
    return edge == edge_rule::periodic ? (c + 2 * n[d]) % n[d]
                                       : std::clamp<int64_t>(c, 0, n[d] - 1);
  }
};

template <class Trial>
void on_random_grids(const Trial& trial) {
  std::mt19937 random(29);
  for (int number = 0; number < 60 && !::testing::Test::HasFailure(); ++number) {
    random_grid g(random);
    SCOPED_TRACE(::testing::PrintToString(std::tuple(number, g.order, g.n, g.low, g.high)));
    trial(g);
  }
}

template <edge_rule Edge>
void expect_weighted(random_grid& g) {
  auto u = g.field<double>();
  auto sheet = g.field<float>();
  auto count = g.field<int>();
  auto out = g.field<double>();
  double sum = 0;
  each_in(g.low, g.high, [&](int64_t i, int64_t j, int64_t k) {
    if (Edge == edge_rule::keep && (i < 2 || i + 1 >= g.n[0] || j < 1 || k + 1 >= g.n[2])) {
      out(i, j, k) = u(i, j, k);
      return;
    }
    sum += out(i, j, k) = u(g.at(Edge, i + 1, 0), j, k) -
                          u(g.at(Edge, i - 2, 0), j, g.at(Edge, k + 1, 2)) +
                          sheet(i, g.at(Edge, j - 1, 1), 0) * u(i, j, k);
    count(i, j, k) += static_cast<int>(i + 2 * j + 3 * k);
  });
  const auto coefficient = along<0, 1>(Kokkos::subview(sheet.view, Kokkos::ALL, Kokkos::ALL, 0));
  const launch_parameters tuning{{"stream", static_cast<int64_t>(g.random() % 2)},
                                 {"block_x", static_cast<int64_t>(1 + g.random() % 99)},
                                 {"block_y", static_cast<int64_t>(1 + g.random() % 9)}};
  EXPECT_EQ(launch(weighted<Edge>{}, views(u.view, coefficient, count.view), views(out.view),
                   g.part(), tuning),
            sum);
  u.check();
  count.check();
  out.check();
}

TEST(Views, AStencilOnABoxReadsTheGhostCellsAndLeavesTheRest) {
  on_random_grids(expect_weighted<edge_rule::keep>);
  on_random_grids(expect_weighted<edge_rule::periodic>);
}

TEST(Views, OneColourIsUpdatedInPlace) {
  on_random_grids([](random_grid& g) {
    auto f = g.field<float>();
    auto u = g.field<float>();
    const auto c = static_cast<int64_t>(g.random() % 2);
    double most = -std::numeric_limits<double>::max();
    each_in(g.low, g.high, [&](int64_t i, int64_t j, int64_t k) {
      if ((i + j + k) % 2 != c || i < 1 || i + 1 >= g.n[0] || j + 1 >= g.n[1] || k < 1) return;
      u(i, j, k) = u(i - 1, j, k) + u(i + 1, j, k) - u(i, j + 1, k) + u(i, j, k - 1) + f(i, j, k);
      most = std::max<double>(most, u(i, j, k));
    });
    const double found = launch(red_black{}, views(f.view, u.view), g.part(), colour{c});
    EXPECT_EQ(std::max(found, -std::numeric_limits<double>::max()), most);
    u.check();
  });
}

TEST(Views, AColumnHasTheLevelsOfTheBox) {
  on_random_grids([](random_grid& g) {
    auto u = g.field<double>();
    auto profile = g.field<std::int64_t>();
    auto out = g.field<double>();
    double least = INFINITY;
    each_in(g.low, g.high, [&](int64_t i, int64_t j, int64_t k) {
      double total = 0;
      for (int64_t above = k; above < g.high[2]; ++above)
        total += u(i, std::max<int64_t>(j - 1, 0), std::min(above + 1, g.n[2] - 1)) *
                 static_cast<double>(profile(0, 0, above));
      out(i, j, k) = total + static_cast<double>(k);
      least = std::min(least, total);
    });
    const auto levels = along<2>(Kokkos::subview(profile.view, 0, 0, Kokkos::ALL));
    EXPECT_EQ(launch(from_above{}, views(u.view, levels), views(out.view), g.part()), least);
    out.check();
  });
}

TEST(Views, SeveralStepsOnAnyStrides) {
  on_random_grids([](random_grid& g) {
    auto u = g.field<double>();
    auto source = g.field<double>();
    auto out = g.field<double>();
    each_in({}, g.n, [&](int64_t i, int64_t j, int64_t k) {
      const int64_t above = std::min(k + 1, g.n[2] - 1);
      out(i, j, k) = u(std::max<int64_t>(i - 2, 0), j, k) +
                     source(std::max<int64_t>(i - 1, 0), j, above) + source(i, j, above);
    });
    launch(two_shifts{}, views(u.view, source.view), views(out.view));
    u.check();
    out.check();
  });
}

TEST(Views, SubviewsOfRecordsTakeTheTraversalOfAnAoS) {
  const auto x = filled<field_first<double, 3>>(
      {21, 5, 4}, 3, [](const auto& at, int f) { return at[0] + 100 * f; });
  const auto field = [&](int f) {
    return Kokkos::subview(x.view(), f, Kokkos::ALL, Kokkos::ALL, Kokkos::ALL);
  };
  // The loop over a box has no such parameter.
  const char* const only_tuned = is_device<Kokkos::DefaultExecutionSpace> ? "block_y" : "depth";
  launch(two_shifts{}, views(field(0), field(1)), views(field(2)), {{only_tuned, 1}});
  const auto host = on_host(x);
  EXPECT_EQ(host({7, 1, 2}, 2), 5 + 106 + 107);
  EXPECT_EQ(host({7, 1, 2}, 1), 107);
}

TEST(Views, ALayoutTakesABoxAndStandsBesideViews) {
  const auto in = filled<aosoa<float, 3>>({45, 5, 6}, 2,
                                          [](const auto& at, int f) { return f == 0 ? 1 : at[0]; });
  const Kokkos::View<double***, Kokkos::LayoutRight> out("out", 45, 5, 6);
  EXPECT_EQ(launch(from_above{}, in, views(out), interior{1}), 1);
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), out);
  EXPECT_EQ(host(40, 2, 1), 4 * 40 + 1);
  EXPECT_EQ(host(40, 2, 0), 0);
  // The last point with this colour has i = 43.
  EXPECT_EQ(launch(red_black{}, in, interior{1}, colour{1}), 42 + 44 + 1);
  EXPECT_EQ(on_host(in)({41, 1, 1}, 1), 40 + 42 + 1);
  EXPECT_EQ(on_host(in)({40, 1, 1}, 1), 40);
}

TEST(Views, IntegersAreExactBesideFloatsAndNeverDoTheArithmetic) {
  constexpr int n = 37, large = (1 << 24) + 1;
  const Kokkos::View<int*> cell("cell", n), half("half", n);
  const Kokkos::View<float*> weight("weight", n), felt("felt", n), table("table", 10);
  const auto fill = [](const auto& view, const auto& value) {
    const auto host = Kokkos::create_mirror_view(view);
    for (int i = 0; i < view.extent_int(0); ++i) host(i) = value(i);
    Kokkos::deep_copy(view, host);
  };
  fill(cell, [](int i) { return i == 20 ? 2 * large : i - 3; });
  fill(weight, [](int i) { return static_cast<float>(i % 4); });
  fill(table, [](int i) { return static_cast<float>(i * i); });
  launch(interpolate{table}, views(Kokkos::View<const int*>(cell), weight), views(felt, half));
  const auto felt_here = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), felt);
  const auto half_here = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), half);
  for (int i = 0; i < n; ++i) {
    const int node = std::clamp(i - 2, 0, 9);
    EXPECT_EQ(felt_here(i), i % 4 * node * node + i % 4 - 3) << i;
    EXPECT_EQ(half_here(i), i == 20 ? large + 1 : (i - 1) / 2) << i;
  }
}

auto is_refused_with(const char* reason) {
  return ::testing::ThrowsMessage<std::invalid_argument>(::testing::HasSubstr(reason));
}

TEST(Views, MismatchesAreRefusedWithTheLabels) {
  const Kokkos::View<double***> u("u", 6, 7, 8), out("out", 6, 7, 8), small("small", 6, 7, 7);
  const Kokkos::View<double*> dz("dz", 8), dy("dy", 7);
  const auto column = [&](const auto& levels, const auto& to, const box& part) {
    return [=] { launch(from_above{}, views(u, along<2>(levels)), views(to), part); };
  };
  const box whole{{0, 0, 0}, {6, 7, 8}};
  EXPECT_THAT(
      column(dz, small, whole),
      is_refused_with("('u') has the extents 6 x 7 x 8, but field 2 ('small') has 6 x 7 x 7"));
  EXPECT_THAT(column(dy, out, whole), is_refused_with("('dy') has the extents any x any x 7"));
  EXPECT_THAT(column(dz, u, whole), is_refused_with("('u') is written"));
  EXPECT_THAT(column(dz, out, {{0, 0, 0}, {6, 8, 8}}),
              is_refused_with("in dimension 1 the box goes from 0 to 8"));
  EXPECT_THAT(column(dz, out, {{0, 0}, {6, 7}}), is_refused_with("needs 3 coordinates"));
}

TEST(Views, OverlapIsRefusedExactlyWhereAnElementIsShared) {
  std::mt19937 random(3);
  const Kokkos::View<double****> all("all", 9, 8, 7, 2);
  const Kokkos::View<double***> source("source", 4, 3, 3);
  for (int trial = 0; trial < 200; ++trial) {
    std::array<std::array<int, 4>, 2> corner{};
    for (auto& c : corner)
      c = {int(random() % 6), int(random() % 6), int(random() % 5), int(random() % 2)};
    const auto part = [&](const std::array<int, 4>& c) {
      return Kokkos::subview(all, std::pair(c[0], c[0] + 4), std::pair(c[1], c[1] + 3),
                             std::pair(c[2], c[2] + 3), c[3]);
    };
    const auto apart = [&](int d) { return std::abs(corner[0][d] - corner[1][d]); };
    const auto step = [&] {
      launch(two_shifts{}, views(part(corner[0]), source), views(part(corner[1])));
    };
    if (apart(0) < 4 && apart(1) < 3 && apart(2) < 3 && apart(3) == 0) {
      EXPECT_THAT(step, is_refused_with("overlap"));
    } else {
      EXPECT_NO_THROW(step());
    }
  }
}

}  // namespace
}  // namespace rafter::testing
