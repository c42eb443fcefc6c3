#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numeric>
#include <random>

#include "rafter/benchmarks/profile/preload/enclosing_function.hpp"
#include "rafter/benchmarks/profile/preload/timing_record.hpp"
#include "rafter/benchmarks/regress/gate.hpp"
#include "rafter/benchmarks/regress/run_times.hpp"

namespace rafter::testing {
namespace {

/// Nine starts on a machine that drifts twofold, and stalls one launch in 300 for 50 launches'
/// time. The base makes 1000 launches of a second each.
interval ratio_on_noisy_machine(int calls, const std::function<double(int)>& cost, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> chance;
  std::vector<std::array<case_times, 2>> starts(9);
  for (auto& [base, next] : starts) {
    const double phase = 6 * chance(random);
    const auto timed = [&](double seconds, double progress) -> case_times::block {
      const double drift = 1.5 + 0.5 * std::sin(phase + 5 * progress);
      return {1,
              seconds * drift * (1 + 0.05 * chance(random)) + (chance(random) < 1. / 300 ? 50 : 0)};
    };
    for (int i = 0; i < 1000; ++i) base.blocks.push_back(timed(1, i / 1000.));
    for (int i = 0; i < calls; ++i) next.blocks.push_back(timed(cost(i), 1. * i / calls));
  }
  return interval_of_starts(total_time_ratios(starts), 1, true).value_or(interval{});
}

TEST(TotalTime, CountsTheProgramsSpikesAndNotTheMachines) {
  const std::vector<std::tuple<int, std::function<double(int)>, double>> changes{
      {1000, [](int) { return 1; }, 1},
      {1200, [](int) { return 1; }, 1.2},
      {1000, [](int i) { return i % 100 == 99 ? 21 : 1; }, 1.2},
      {1000, [](int i) { return i % 3 == 0 ? 0.25 : 1; }, 0.75}};
  for (const auto& [calls, cost, expected] : changes) {
    std::vector<double> centres(8);
    for (unsigned seed = 0; seed < 8; ++seed)
      centres[seed] = ratio_on_noisy_machine(calls, cost, seed).centre;
    EXPECT_NEAR(median(centres), expected, 0.015) << calls;
  }
}

TEST(TotalTime, CountsSpikesThatFallElsewhereInEachStart) {
  std::vector<std::array<case_times, 2>> starts(5);
  for (size_t s = 0; s < starts.size(); ++s) {
    for (auto& side : starts[s]) side.blocks.assign(100, {1, 1});
    starts[s][1].blocks[17 * s].seconds += 100;
  }
  for (const double ratio : total_time_ratios(starts)) EXPECT_NEAR(std::exp(ratio), 2, 1e-6);
}

TEST(TotalTime, ARecordKeepsTheSumAndTheOrderOfAnyNumberOfLaunches) {
  tool::launch_times times{};
  for (int i = 0; i < 1000; ++i) times.add(i);
  EXPECT_EQ(std::accumulate(std::begin(times.seconds), std::end(times.seconds), 0.0), 499500);
  EXPECT_EQ(times.seconds[0], 0 + 1 + 2 + 3);
  EXPECT_EQ(times.seconds[249], 996 + 997 + 998 + 999);
}

TEST(LambdaNames, AreTheEnclosingFunctionInEveryCompilersSpelling) {
  for (const auto& [label, name] : std::vector<std::pair<std::string, std::string>>{
           {"axpy(Kokkos::View<double*>, double)::<lambda(int)>", "axpy"},
           {"{anonymous}::Grid<float, 3>::step(void (*)(int)) const::<lambda(long int)>",
            "Grid::step"},
           {"Grid::operator()(int)::<lambda(int)>::<lambda(int, double&)>", "Grid::operator()"},
           {"Wrapped<int, main(int, char**)::<lambda(int)> >", "main"},
           {"Z4axpyPdS_EUliE_", "axpy"},
           {"*ZN2ns4stepIfEEvT_EUliE0_", "ns::step"},
           {"Z4axpyPdS_E3$_0", "axpy"},
           {"(lambda at /home/a/base/src/solve.cpp:9:34)", "solve.cpp"},
           {"__nv_hdl_wrapper_t<false, false, __nv_dl_tag<void (*)(V<int, 2>, int), axpy, 1>, "
            "void(int)>",
            "axpy"},
           {"__nv_hdl_wrapper_t<false, __nv_dl_tag<void (*)(int), &(axpy(int)), 2u>, void (int)>",
            "axpy"},
           {"update lambda", ""},
           {"3 point", ""},
           {"6Update", ""}})
    EXPECT_EQ(tool::enclosing_function(label), name) << label;
}

}  // namespace
}  // namespace rafter::testing
