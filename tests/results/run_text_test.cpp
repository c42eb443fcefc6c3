#include <regex>

#include "examples.hpp"
#include "rafter/benchmarks/core/machine_file.hpp"
#include "rafter/benchmarks/core/result_file.hpp"
#include "rafter/benchmarks/predict/predict.hpp"
#include "rafter/benchmarks/results/run_text.hpp"
#include "rafter/benchmarks/support/output.hpp"
#include "scratch.hpp"

namespace rafter::testing {
namespace {

using ::testing::AllOf;
using ::testing::Not;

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
                         .repetitions = std::vector<repetition>(5, {time, values}),
                         .wording = c.wording});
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
  EXPECT_THAT(text, HasSubstr("field_first (AoS) is 2.0x slower (1.9x to 2.1x)."));
  EXPECT_THAT(text, HasSubstr("Layout to use: field_last (SoA)"));
}

TEST(Report, SaysWhetherTheCoresOrMemoryLimitAStencil) {
  // Memory alone takes 12.5 ms.
  const auto summary = [](double seconds, double in_core) {
    auto run = invented_run({{"stencil/box27"}, {{"impl", "blocked"}}}, {seconds});
    for (auto& r : run.cases[0].repetitions) r.values[metric::in_core_seconds] = in_core;
    return squeezed(run);
  };
  EXPECT_THAT(summary(0.025, 0.02),
              HasSubstr("The cores and their caches limit it: with its data in L2 it runs at 50.0 "
                        "GB/s, and it reaches 80% of that."));
  EXPECT_THAT(summary(0.0225, 0.01), AllOf(HasSubstr("runs at 100 GB/s, so memory limits it"),
                                           HasSubstr("hardly overlap")));
  EXPECT_THAT(summary(0.05, 0.01), Not(HasSubstr("hardly overlap")));
  EXPECT_THAT(summary(0.013, 0.01), Not(HasSubstr("in L2")));
}

TEST(Report, AFactorIsThePlainRatioOfTheTimesWhateverTheRoofDid) {
  const auto run = invented_run(three_layouts, {0.047, 0.151, 0.093}, {100e9, 50e9, 60e9});
  EXPECT_THAT(squeezed(run), HasSubstr("field_first (AoS) is 3.2x slower"));
  EXPECT_THAT(squeezed(run), HasSubstr("separate (SoA) is 2.0x slower"));
  EXPECT_THAT(squeezed(run), HasSubstr("moved between 50.0 and 100 GB/s"));
  const auto json = parse_json(to_json(run));
  const auto& summary = json["summary"][0];
  EXPECT_STREQ(summary["problem"].GetString(), "fields/add3, 3 fields, f32");
  EXPECT_EQ(summary["variants"][2]["name"].GetString(), run.cases[1].name);
  EXPECT_NEAR(summary["variants"][2]["cost"].GetDouble(), 151.0 / 47, 1e-9);
  const auto& slowest = summary["variants"][2];
  EXPECT_NEAR(slowest["low"].GetDouble() * slowest["high"].GetDouble(), 151.0 / 47 * 151 / 47,
              1e-9);
  EXPECT_GT(slowest["high"].GetDouble(), 1.3 * 151 / 47);
  EXPECT_EQ(summary["variants"][0]["low"].GetDouble(), 1);
}

TEST(Report, WarnsIfAPlainLoopPrefersAnotherLayoutAndOfABusyMachineFirst) {
  // Linear and tuned on field_last, then on field_first.
  auto run = invented_run(
      {{"fields/add3"}, {{"layout", "field_last,field_first"}, {"index", "linear,tuned"}}},
      {0.04, 0.01, 0.02, 0.015});
  EXPECT_THAT(squeezed(run), HasSubstr("Layout to use: field_last (SoA)"));
  EXPECT_THAT(
      squeezed(run),
      HasSubstr("differs: field_first (AoS) is fastest, and field_last (SoA) is 2.0x slower"));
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
  for (auto& c : run.cases) c.repetitions.resize(1);
  EXPECT_EQ(too_wide(run_text(run)), "");
}

TEST(Report, NoiseCausesNoWarningAboutAnotherWinner) {
  const selection both{{"fields/add3"},
                       {{"layout", "field_last,field_first"}, {"index", "linear,tuned"}}};
  const auto close = squeezed(invented_run(both, {0.0202, 0.01, 0.02, 0.015}));
  EXPECT_THAT(close,
              AllOf(HasSubstr("field_last (SoA) fastest within noise"), Not(HasSubstr("differs"))));
  auto run = invented_run(both, {0.036, 0.01, 0.02, 0.015});
  for (size_t i = 0; i < 5; ++i) run.cases[0].repetitions[i].seconds *= 0.4 + 0.3 * i;
  run.cases[0].repetitions[0].values["items_per_second"] /= 0.4;
  EXPECT_THAT(squeezed(run), AllOf(HasSubstr("fastest too noisy to tell: 1.8x (0.9x to 3.8x)"),
                                   Not(HasSubstr("differs"))));
}

TEST(Report, OneOrTwoSamplesAreNeverWithinNoise) {
  for (const size_t samples : {1, 2}) {
    auto run = invented_run(three_layouts, {0.01, 0.011, 0.01});
    for (auto& c : run.cases) c.repetitions.resize(samples);
    EXPECT_THAT(squeezed(run), AllOf(HasSubstr("too noisy to tell: 1.10x"),
                                     Not(HasSubstr("within noise")), Not(HasSubstr("slower"))));
  }
}

TEST(Report, ALayoutIsOneRowHoweverItsProblemsStoreIt) {
  auto run = invented_run(
      {{"fields/add3", "fields/copy"}, {{"layout", "field_inner,separate"}, {"index", "tuned"}}},
      {0.01, 0.02});
  for (auto& c : run.cases) {
    if (c.kernel == "copy") c.storage = "SoA";
  }
  const auto text = squeezed(run);
  const auto table = text.substr(text.find("layout with rafter's"));
  EXPECT_THAT(table, HasSubstr("field_inner (AoSoA or SoA)"));
  EXPECT_EQ(table.find("field_inner"), table.rfind("field_inner"));
}

TEST(Report, AHaloHasACostAndIsNoChoice) {
  const selection halos{{"blocked/r1w1"}, {{"grid", "std"}, {"halo", "0,4,8"}}};
  const auto text = squeezed(invented_run(halos, {0.02, 0.0199, 0.04}));
  EXPECT_THAT(text, HasSubstr("blocked/r1w1 (reads 1 array and writes 1), 1-D grid, f32 With halo "
                              "0, it reaches 50.0 GB/s"));
  EXPECT_THAT(text, HasSubstr("The cost of halo 4 over halo 0 is within noise."));
  EXPECT_THAT(text, HasSubstr("With halo 8, it is 2.0x slower (1.9x to 2.1x) than with halo 0."));
  EXPECT_THAT(text, Not(HasSubstr("fastest")));
}

TEST(Report, TemporalBlockingIsGivenInUpdates) {
  auto run = invented_run(
      {{"stencil/hotspot"}, {{"layout", "separate"}, {"impl", "blocked,temporal"}}}, {1, 0.1});
  run.cases[1].tuning["depth"] = 8;
  EXPECT_THAT(squeezed(run), HasSubstr("Temporal blocking is fastest: 10.0 Gupdates/s. It moves an "
                                       "eighth of the bytes, and is limited by arithmetic."));
}

TEST(Report, ExplainsTheNamesThatItUsesAndNoOthers) {
  const auto text = squeezed(invented_run({}, {0.01, 0.02}));
  for (const char* name :
       {"r1w1", "std", "blk3d", "AoSoA n", "tuned", "linear", "field_inner", "lbm", "order left"})
    EXPECT_THAT(text.substr(text.find("Kernels:"), text.find("Summary") - text.find("Kernels:")),
                HasSubstr(std::string(name) + " ("));
  EXPECT_THAT(squeezed(invented_run({{"stream/triad"}}, {0.01})),
              AllOf(Not(HasSubstr("Layouts:")), Not(HasSubstr("Grids:"))));
}

TEST(Report, APredictionSaysWhatItsErrorRestsOn) {
  const auto cases = select(builtin_cases(), {{"stream/triad"}}).cases;
  for (const auto& [name, basis] :
       {std::pair{"h100", "one A100 and one V100"}, {"grace", "two cores of one AMD EPYC"}}) {
    const auto run = predict(builtin_cases(), cases, read_machine(name));
    for (const auto& text : {squeezed(run), to_json(run), run_csv(run)})
      EXPECT_THAT(text, HasSubstr(basis));
  }
}

TEST(Report, AggregateRatesAgreeWithAggregateTimes) {
  auto run = invented_run(three_layouts, {0.01});
  run.cases[0].repetitions.resize(1);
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
