#include "cli/commands.hpp"
#include "rafter/benchmarks/core/result_file.hpp"
#include "rafter/benchmarks/core/sustained.hpp"

namespace rafter::testing {
namespace {

TEST(Sustained, HalfAnHourFitsAndStillShowsThrottling) {
  case_result c;
  // 100 GB/s for 90 s, and then 80, with every seventh sample disturbed.
  for (int n = 0; n < 90'000; ++n) {
    const double rate = (n < 4500 ? 100e9 : 80e9) / (n % 7 == 0 ? 3 : 1);
    c.repetitions.push_back(
        {1e9 / rate, {{"elapsed_seconds", 0.02 * n}, {"bytes_per_second", rate}}});
    if (c.repetitions.size() >= 1000) condense(c.repetitions, 1800);
  }
  condense(c.repetitions, 1800);
  EXPECT_THAT(c.repetitions.size(), ::testing::AllOf(::testing::Ge(110), ::testing::Le(120)));
  const auto rates = sustained_rates({&c}, 1800);
  EXPECT_EQ(rates.at(0).first, 100e9);
  EXPECT_EQ(rates.at(0).sustained, 80e9);
}

using Duration = Commands;

TEST_F(Duration, EveryProblemIsVisitedUntilTheEnd) {
  ASSERT_EQ(call({"run", "fake/good", "fake/tunable", "--size=8kB", "--duration", "3s", "--out",
                  folder / "r.json"}),
            0)
      << err;
  EXPECT_THAT(out, HasSubstr("Sustained rates"));
  const auto run = read_result(folder / "r.json");
  EXPECT_EQ(sustained_rates(cases_of(run), run.duration_seconds).size(), 2);
  for (const auto& c : run.cases) EXPECT_GT(c.repetitions.back().values.at("elapsed_seconds"), 1.5);
  EXPECT_THAT(complaint({"run", "--duration", "1s", "--repetitions", "3"}),
              HasSubstr("no meaning"));
}

TEST_F(Duration, ASignalKeepsTheSamplesAndAFailureEndsTheRun) {
  setenv("RAFTER_FAKE", "late", 1);
  const int status = call({"run", "fake/good", "--size=8kB", "--duration", "1h",
                           "--benchmark_min_time=1x", "--out", folder / "r.json"});
  unsetenv("RAFTER_FAKE");
  EXPECT_EQ(status, 128 + SIGTERM);
  EXPECT_EQ(read_result(folder / "r.json").cases.at(0).repetitions.size(), 3);
  EXPECT_EQ(call({"run", "fake/wrong", "--size=8kB", "--duration", "1h"}), 1);
}

}  // namespace
}  // namespace rafter::testing
