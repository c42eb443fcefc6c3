#include <regex>

#include "examples.hpp"
#include "rafter/benchmarks/core/result_json.hpp"
#include "rafter/benchmarks/measure/run_csv.hpp"
#include "rafter/benchmarks/measure/run_text.hpp"
#include "rafter/benchmarks/support/output.hpp"
#include "scratch.hpp"

namespace rafter::testing {
namespace {

/// A selection as if measured: each case moves 1 GB in the next of `seconds`, beside the next of
/// `roofs`.
run_result invented_run(const selection& chosen, const std::vector<double>& seconds,
                        const std::vector<double>& roofs = {100e9}) {
  run_result run;
  run.platforms.push_back(
      {"openmp", "host", example_cpu(), "rafter", {{{"memory", "triad", 100e9}}, 1e12, 5e11}, {}});
  for (const auto& c : select(builtin_cases(), chosen).cases) {
    const problem task = plan(c, example_cpu());
    const double time = seconds[run.cases.size() % seconds.size()];
    const double roof = roofs[run.cases.size() % roofs.size()];
    const double rate = 1e9 / time;
    const counters values{{"bytes_per_second", rate},
                          {"items_per_second", rate},
                          {"useful_bytes", 1e9},
                          {"moved_bytes", 1.25e9},
                          {"roof_bytes_per_second", roof},
                          {"roofline_efficiency", rate / roof},
                          {"peak_efficiency", 0.5},
                          {"redundancy", 0.125},
                          {"touched_bytes_per_second", 2 * rate},
                          {"touched_peak_efficiency", 1.5}};
    run.cases.push_back({.name = c.name,
                         .family = c.source->family,
                         .kernel = std::string(task.kernel.name),
                         .axes = c.axes,
                         .shape = task.shape,
                         .storage = task.storage(),
                         .footprint_bytes = task.footprint_bytes(),
                         .steps = task.kernel.steps,
                         .repetitions = {{time, values}}});
  }
  return run;
}

std::string squeezed(const run_result& run) {
  return std::regex_replace(run_text(run), std::regex("\\s+"), " ");
}

const selection three_layouts{{"fields/add3"},
                              {{"layout", "field_last,field_first,separate"}, {"index", "tuned"}}};

TEST(Report, ShowsTheFiguresAndTheSummary) {
  const auto text = squeezed(invented_run(three_layouts, {0.0125, 0.025, 0.0126}));
  EXPECT_THAT(text, HasSubstr("field_first AoS 25.0 ms 40.0 1.25x 40% 0%"));
  EXPECT_THAT(text, HasSubstr("field_last (SoA) is fastest: 80.0 GB/s, or 80% of the roof"));
  EXPECT_THAT(text, HasSubstr("separate (SoA) is within noise of it."));
  EXPECT_THAT(text, HasSubstr("field_first (AoS) is 2.00x slower"));
  EXPECT_THAT(text, HasSubstr("Layout to use: field_last (SoA)"));
}

TEST(Report, AFactorIsThePlainRatioOfTheTimesWhateverTheRoofDid) {
  const auto run = invented_run(three_layouts, {0.047, 0.151, 0.093}, {100e9, 50e9, 60e9});
  EXPECT_THAT(squeezed(run), HasSubstr("field_first (AoS) is 3.21x slower"));
  EXPECT_THAT(squeezed(run), HasSubstr("separate (SoA) is 1.98x slower"));
  EXPECT_THAT(squeezed(run), HasSubstr("moved between 50.0 and 100 GB/s"));
  const auto json = parse_json(to_json(run));
  const auto& summary = json["summary"][0];
  EXPECT_STREQ(summary["problem"].GetString(), "fields/add3, 3 fields, f32");
  EXPECT_EQ(summary["variants"][2]["name"].GetString(), run.cases[1].name);
  EXPECT_NEAR(summary["variants"][2]["cost"].GetDouble(), 151.0 / 47, 1e-9);
}

TEST(Report, WarnsIfAPlainLoopPrefersAnotherLayoutAndOfABusyMachineFirst) {
  // Linear and tuned on field_last, then on field_first.
  auto run = invented_run(
      {{"fields/add3"}, {{"layout", "field_last,field_first"}, {"index", "linear,tuned"}}},
      {0.04, 0.01, 0.02, 0.015});
  EXPECT_THAT(squeezed(run), HasSubstr("Layout to use: field_last (SoA)"));
  EXPECT_THAT(
      squeezed(run),
      HasSubstr("differs: field_first (AoS) is fastest, and field_last (SoA) is 2.00x slower"));
  run.platforms[0].labels = {"busy"};
  EXPECT_THAT(run_text(run), ::testing::StartsWith("Warning: the machine was busy"));
}

TEST(Report, AFailedCaseHasNoFiguresAndIsNotRanked) {
  auto run = invented_run(three_layouts, {0.001, 0.02, 0.01});
  run.cases[0].error = "wrong";
  run.cases[0].repetitions.clear();
  EXPECT_THAT(squeezed(run), HasSubstr("field_last SoA FAILED"));
  EXPECT_THAT(squeezed(run), HasSubstr("separate (SoA) is fastest"));
}

TEST(Report, ASweepHasARowForEachConfiguration) {
  const auto text = squeezed(
      invented_run({{"blocked"}, {{"grid", "std"}, {"halo", "0,4"}, {"pad", "0,1"}}}, {0.02}));
  EXPECT_THAT(text, HasSubstr("halo pad redundant r1w0 r1w1 r2w1 r3w1 r2w2"));
  EXPECT_THAT(text, HasSubstr(" 4 1 12.5% 50.0 50% 50.0 50% 50.0 50% 50.0 50% 50.0 50% "));
}

TEST(Report, FitsAHundredColumns) {
  auto run = invented_run(
      {{}, {{"order", "all"}, {"type", "all"}, {"halo", "0,8"}, {"pad", "0,16"}}, {}, "."},
      {1e-4, 3.3});
  run.platforms[0].facts.peak_bytes_per_second = 1e12;
  for (size_t i = 0; i < run.cases.size(); i += 3)
    run.cases[i].labels = {"in_cache", "above_roof", "noisy", "unbound_threads"};
  EXPECT_EQ(too_wide(run_text(run)), "");
}

TEST(Report, AggregateRatesAgreeWithAggregateTimes) {
  auto run = invented_run(three_layouts, {0.01});
  run.cases[0].repetitions.push_back(invented_run(three_layouts, {0.03}).cases[0].repetitions[0]);
  const auto json = parse_json(to_json(run));
  for (const int row : {2, 3}) {
    EXPECT_DOUBLE_EQ(json["benchmarks"][row]["real_time"].GetDouble(), 2e7);
    EXPECT_DOUBLE_EQ(json["benchmarks"][row]["bytes_per_second"].GetDouble(), 50e9);
  }
}

TEST(Csv, TextStaysText) {
  EXPECT_EQ(csv_line({"=1+1", "a,\"b\"", "", "2.5"}), "'=1+1,\"a,\"\"b\"\"\",,2.5\n");
}

}  // namespace
}  // namespace rafter::testing
