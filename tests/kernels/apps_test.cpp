// One step of each application against figures from another implementation, and its physics.
#include "rafter/benchmarks/kernels/apps.hpp"

#include <gtest/gtest.h>

#include <numbers>

#include "engine/host_fields.hpp"

namespace rafter::testing {
namespace {

using std::numbers::pi;
using grid = separate<double, 3>;
using point = coordinates<3>;

template <size_t Rank>
double noise(const Kokkos::Array<int64_t, Rank>& at, int field) {
  double c[4] = {};
  for (size_t d = 0; d < Rank; ++d) c[d] = static_cast<double>(at[d]);
  return std::sin(1 + field + 2 * c[0] + 3 * c[1] + 5 * c[2] + 7 * c[3] + c[1] * (c[0] + c[2]));
}

template <layout Layout>
void expect_values(
    const Layout& x, int first,
    const std::vector<std::pair<coordinates<Layout::rank>, std::vector<double>>>& expected) {
  const auto host = on_host(x);
  for (const auto& [at, values] : expected) {
    for (int f = 0; f < std::ssize(values); ++f)
      EXPECT_NEAR(host(at, first + f), values[f], 1e-12) << "field " << f << " at x = " << at[0];
  }
}

TEST(Lbm, MatchesTheReferenceStep) {
  const auto in = filled<grid>({5, 4, 3}, 19, [](const point& at, int f) {
    return apps::lbm::weight(f) * (1 + 0.1 * noise(at, f));
  });
  const grid out("out", in.extents(), 19);
  launch(apps::lbm{}, in, out);
  expect_values(
      out, 0,
      {{{0, 0, 0},
        {0.02690434940966, 0.02780949511213, 0.05680619326791, 0.02758218551605, 0.02801372341173,
         0.02647701294944, 0.05391939144297, 0.02682644506222, 0.05322515418883, 0.3279334269402,
         0.05204412743108, 0.02813729378811, 0.05465654130533, 0.02630209570891, 0.02650721670259,
         0.02698403326457, 0.0525451747721, 0.02653049897569, 0.02707782036114}},
       {{4, 3, 2},
        {0.02708109598483, 0.02736570306083, 0.05135089832899, 0.02449468598058, 0.02544078764003,
         0.02722708316848, 0.05433926999917, 0.02567923821044, 0.05432472350244, 0.326856586266,
         0.05254538333227, 0.02646230172868, 0.05336106340745, 0.02580411392338, 0.02806347221674,
         0.02756174215221, 0.05387035843953, 0.02659897162412, 0.02623619405111}},
       {{2, 1, 1},
        {0.02884509454804, 0.02849352379991, 0.05644706831537, 0.02878724041567, 0.02844310981003,
         0.02832748164324, 0.05658037349926, 0.02826917390659, 0.05764272165643, 0.3361670257735,
         0.05415218808227, 0.02705473680031, 0.05476116534057, 0.02768739529773, 0.02722083464305,
         0.02690174602774, 0.05504422985473, 0.02748352123012, 0.02599792775203}}});
}

TEST(Lbm, KeepsItsMassWhileAShearWaveDecays) {
  constexpr int n = 32;
  constexpr double k = 2 * pi / n;
  const apps::lbm step{.tau = 0.9};
  auto now = filled<grid>({n, 2, 1}, 19, [&](const point& at, int f) {
    const double u = 1e-4 * std::sin(k * at[0]);
    return apps::lbm::weight(f) * (1 + 3 * u * apps::lbm::velocity(f, 1));
  });
  grid next("next", now.extents(), 19);
  const auto amplitude_after = [&](int steps) {
    for (; steps > 0; --steps, std::swap(now, next)) launch(step, now, next);
    const auto host = on_host(now);
    double mass = 0;
    double amplitude = 0;
    each_point<3>(host.extents(), [&](const point& at) {
      for (int f = 0; f < 19; ++f) {
        mass += host(at, f);
        amplitude += host(at, f) * apps::lbm::velocity(f, 1) * std::sin(k * at[0]);
      }
    });
    EXPECT_NEAR(mass, 2 * n, 1e-10);
    return amplitude;
  };
  const double early = amplitude_after(20);
  const double viscosity = std::log(early / amplitude_after(100)) / (k * k * 100);
  EXPECT_NEAR(viscosity / ((step.tau - 0.5) / 3), 1, 0.01);
}

TEST(Wave, MatchesTheReferenceStep) {
  const auto x = filled<grid>({11, 10, 9}, 3, [](const point& at, int f) {
    return f == 1 ? 0.1 + 0.05 * noise(at, f) : noise(at, f);
  });
  launch(apps::wave{}, x);
  expect_values(x, 2, {{{4, 4, 4}, {-0.6718404388722}}, {{6, 5, 4}, {-0.4571400782602}}});
}

TEST(Wave, ASineModeFollowsTheDispersionRelation) {
  constexpr double k[] = {0.3, 0.7, 1.1};
  constexpr double c[] = {-205.0 / 72, 8.0 / 5, -1.0 / 5, 8.0 / 315, -1.0 / 560};
  double symbol = 0;
  for (int r = -4; r <= 4; ++r) {
    for (const double wavenumber : k) symbol += c[std::abs(r)] * std::cos(r * wavenumber);
  }
  const double omega = std::acos(1 + 0.1 * symbol / 2);
  const auto mode = [&](const point& at, int t) {
    return std::sin(k[0] * at[0] + k[1] * at[1] + k[2] * at[2] - omega * t);
  };
  const auto x = filled<grid>({37, 11, 13}, 3, [&](const point& at, int f) {
    return f == 1 ? 0.1 : mode(at, f == 0 ? 0 : -1);
  });
  launch(apps::wave{}, x);
  for (int64_t i = 4; i < 33; ++i) expect_values(x, 2, {{{i, 5, 8}, {mode({i, 5, 8}, 1)}}});
}

TEST(Hdiff, MatchesTheReferenceStep) {
  const auto in = filled<grid>({9, 8, 2}, 2, [](const point& at, int f) {
    return f == 1 ? 0.02 + 0.01 * noise(at, f) : noise(at, f);
  });
  const grid out("out", in.extents(), 1);
  launch(apps::hdiff{}, in, out);
  expect_values(out, 0, {{{2, 2, 1}, {-0.008851309290404}}, {{2, 3, 1}, {0.2752544235228}},
                         {{2, 4, 1}, {0.5188530639916}},    {{2, 5, 1}, {0.7451131604793}},
                         {{3, 2, 1}, {0.7913129374208}},    {{3, 3, 1}, {0.9753133392045}},
                         {{3, 4, 1}, {0.7451131604793}},    {{3, 5, 1}, {0.1235731227452}},
                         {{4, 2, 1}, {-0.9880316240929}},   {{4, 3, 1}, {0.2963685787094}},
                         {{4, 4, 1}, {0.9017883476488}},    {{4, 5, 1}, {-0.5587890488516}},
                         {{5, 2, 1}, {0.52908268612}},      {{5, 3, 1}, {-0.8317747426286}},
                         {{5, 4, 1}, {0.9894720962165}},    {{5, 5, 1}, {-0.9661177700084}},
                         {{6, 2, 1}, {0.2962390855375}},    {{6, 3, 1}, {-0.7682546613237}},
                         {{6, 4, 1}, {0.9897422446695}},    {{6, 5, 1}, {-0.8979276806893}}});
}

TEST(Hdiff, AnExponentialChangesByItsKnownFactor) {
  const auto u = [](const point& at) { return std::exp(0.1 * at[0] - 0.3 * at[1]); };
  const auto in =
      filled<grid>({37, 11, 2}, 2, [&](const point& at, int f) { return f == 1 ? 0.02 : u(at); });
  const grid out("out", in.extents(), 1);
  launch(apps::hdiff{}, in, out);
  const double factor = 1 + 0.02 * std::pow(2 * std::cosh(0.1) + 2 * std::cosh(0.3) - 4, 2);
  for (int64_t i = 2; i < 35; ++i) expect_values(out, 0, {{{i, 3, 0}, {factor * u({i, 3, 0})}}});
}

TEST(Vadv, MatchesTheReferenceStep) {
  const auto x = filled<grid>(
      {3, 2, 6}, 5, [](const point& at, int f) { return (f == 3 ? 0.1 : 1) * noise(at, f); });
  launch(apps::vadv{}, x);
  expect_values(x, 4,
                {{{1, 1, 0}, {-0.5850610680683}},
                 {{1, 1, 1}, {-0.3053670985354}},
                 {{1, 1, 2}, {-0.004009740261952}},
                 {{1, 1, 3}, {0.2973211882937}},
                 {{1, 1, 4}, {0.5748212250509}},
                 {{1, 1, 5}, {0.8063087332477}}});
}

TEST(Vadv, AConstantWindAdvectsALinearProfile) {
  const auto x = filled<grid>({19, 3, 80}, 5, [](const point& at, int f) {
    return f < 2 ? 0.5 * at[2] : f == 3 ? 0.04 : 0;
  });
  launch(apps::vadv{}, x);
  for (int64_t i = 0; i < 18; ++i) expect_values(x, 4, {{{i, 1, 40}, {-0.04 * 0.5}}});
}

TEST(Smoother, BothColoursInTurnSolvePoissonsEquation) {
  // Second differences of a quadratic are exact, so its right side is -2 (1 + 2 - 4) everywhere.
  const auto u = [](const point& at) {
    return static_cast<double>(at[0] * at[0] + 2 * at[1] * at[1] - 4 * at[2] * at[2]);
  };
  const auto x = filled<grid>({21, 6, 5}, 2, [&](const point& at, int f) {
    const bool wall = at[0] % 20 == 0 || at[1] % 5 == 0 || at[2] % 4 == 0;
    return f == apps::smoother::right_side ? 2 : wall ? u(at) : 0;
  });
  for (int sweep = 0; sweep < 200; ++sweep) launch(apps::smoother{}, x, colour{sweep % 2});
  each_point<3>(x.extents(), [&, host = on_host(x)](const point& at) {
    EXPECT_NEAR(host(at, apps::smoother::u), u(at), 1e-9);
  });
}

using particles = aosoa<double, 1>;

TEST(Boris, MatchesTheReferenceStep) {
  const auto x = filled<particles>({4}, 12, noise<1>);
  launch(apps::boris{}, x);
  expect_values(x, 6,
                {{{0},
                  {0.6256808108898, 0.9306670347314, 0.3767939227174, -0.4758914220656,
                   -0.8921878740951, -0.5369823748054}},
                 {{3},
                  {0.4044354030851, 0.9348019049354, 0.6024890933137, -0.2384252242687,
                   -0.8457752914527, -0.7244274258589}}});
}

TEST(Boris, AMagneticFieldDoesNoWork) {
  const auto x = filled<particles>(
      {101}, 12, [](const auto& at, int f) { return f < 3 ? 0 : 3 * noise(at, f); });
  const auto before = on_host(x);
  for (int step = 0; step < 50; ++step) launch(apps::boris{}, x);
  const auto after = on_host(x);
  for (int64_t p = 0; p < 101; ++p) {
    const auto length = [&](const auto& s) {
      return std::hypot(s({p}, 9), s({p}, 10), s({p}, 11));
    };
    EXPECT_NEAR(length(after), length(before), 1e-12);
    EXPECT_NE(after({p}, 9), before({p}, 9));
  }
}

using elements = field_inner<double, 4>;

TEST(Gradient, MatchesTheReferenceStep) {
  const auto in = filled<elements>({2, 4, 4, 2}, 1, noise<4>);
  const elements out("out", in.extents(), 2);
  apps::gradient::run(Kokkos::DefaultExecutionSpace(), in, out, {{"width", 8}});
  expect_values(out, 0,
                {{{0, 0, 0, 0}, {-6.872854030719, -2.253554205266}},
                 {{1, 2, 3, 1}, {0.07214938662995, 0.8318173007792}}});
}

TEST(Gradient, IsExactForCubics) {
  const double node[] = {-1, -std::sqrt(0.2), std::sqrt(0.2), 1};
  const auto in = filled<elements>({5, 4, 4, 3}, 1, [&](const auto& at, int /*field*/) {
    return std::pow(node[at[1]], 3) * std::pow(node[at[2]], 2) + 2 * std::pow(node[at[2]], 3);
  });
  const elements out("out", in.extents(), 2);
  apps::gradient::run(Kokkos::DefaultExecutionSpace(), in, out);
  each_point<4>(in.extents(), [&](const auto& at) {
    const double x = node[at[1]];
    const double y = node[at[2]];
    expect_values(out, 0, {{at, {3 * x * x * y * y, 2 * x * x * x * y + 6 * y * y}}});
  });
}

}  // namespace
}  // namespace rafter::testing
