#include <algorithm>
#include <cmath>
#include <random>
#include <regex>

#include "cli/commands.hpp"
#include "rafter/benchmarks/core/ranking.hpp"
#include "rafter/benchmarks/core/result_file.hpp"
#include "rafter/benchmarks/results/run_text.hpp"

namespace rafter::testing {
namespace {

class LayoutVerdict : public Commands {
 protected:
  /// field_first takes `slowdown` times as long as field_last, in samples that are `step` apart.
  static run_result two_layouts(double slowdown, double step) {
    run_result run{.platforms = {{"openmp",
                                  "host",
                                  example_cpu(),
                                  "rafter",
                                  {{{"memory", "copy", 100e9}}, 2e12, 1e12}}}};
    for (const std::string layout : {"field_first", "field_last"}) {
      const bool slow = layout == "field_first";
      case_result c{layout,
                    "fields",
                    "add3",
                    0,
                    {{"layout", layout}, {"index", "tuned"}, {"type", "f32"}},
                    {GiB},
                    slow ? "AoS" : "SoA"};
      for (const int sample : {-2, -1, 0, 1, 2}) {
        const double seconds = slow ? slowdown * (1 + step * sample) : 1;
        c.repetitions.push_back({seconds,
                                 {{"items_per_second", 1e9 / seconds},
                                  {"bytes_per_second", 16e9 / seconds},
                                  {"useful_bytes", 16e9},
                                  {"moved_bytes", 16e9},
                                  {"flops", 2e9},
                                  {"roof_bytes_per_second", 100e9},
                                  {"roofline_efficiency", 0.16 / seconds}}});
      }
      run.cases.push_back(c);
    }
    return run;
  }

  static std::string one_line(const std::string& text) {
    return std::regex_replace(text, std::regex("\\s+"), " ");
  }
};

TEST_F(LayoutVerdict, RunAndReportAgree) {
  struct example {
    double slowdown, step;
    std::string verdict;
  };
  for (const auto& [slowdown, step, verdict] :
       {example{2, 0, "2.0x slower (1.9x to 2.1x)"},
        {1.01, 0, "within noise"},
        {1.8, 0.3, "too noisy to tell: 1.8x (0.9x to 3.8x)"}}) {
    const auto run = two_layouts(slowdown, step);
    const auto advice = one_line(run_text(run));
    EXPECT_THAT(advice, HasSubstr("Layout to use: field_last (SoA)"));
    EXPECT_THAT(advice, HasSubstr("field_last (SoA) fastest field_first (AoS) " + verdict));

    ASSERT_EQ(call({"report", folder.write("a.json", to_json(run))}), 0) << err;
    const auto report = one_line(out);
    EXPECT_THAT(report, HasSubstr("Layout to use Use field_last (SoA)"));
    EXPECT_THAT(report, HasSubstr("f32, use field_last (SoA)."));
    const size_t rival = report.find("field_first (AoS)");
    ASSERT_NE(rival, std::string::npos);
    EXPECT_THAT(report.substr(rival, 70), HasSubstr(" is " + verdict));
  }
}

TEST(RankLayouts, TheOrderOfTheResultsAndATrialsCommonFactorDoNotMatter) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> unit;
  for (int round = 0; round < 500; ++round) {
    layout_rates rates, others;
    for (const char* trial : {"copy", "triad", "lbm"}) {
      const double common = std::exp(20 * unit(random) - 10);
      // Some layouts run twice, and some not at all.
      for (int i = 0; i < 8; ++i) {
        rates.push_back({trial, std::to_string(random() % 4), "SoA", 1 + unit(random),
                         std::pow(unit(random), 4)});
        others.emplace_back(rates.back()).rate *= common;
      }
    }
    std::shuffle(others.begin(), others.end(), random);
    for (const auto mean : {layout_mean::geometric, layout_mean::harmonic}) {
      const auto one = rank_layouts(rates, mean);
      const auto other = rank_layouts(others, mean);
      ASSERT_EQ(one.size(), other.size());
      for (size_t i = 0; i < one.size(); ++i) {
        const factor a = one[i].cost.value_or(factor{0}), b = other[i].cost.value_or(factor{0});
        EXPECT_EQ(one[i].name, other[i].name);
        EXPECT_NEAR(a.value, b.value, 1e-9);
        EXPECT_EQ(a.uncertainty, b.uncertainty);
        EXPECT_TRUE(one[i].trials < 3 || a.value >= 1);
      }
    }
  }
}

TEST(RankLayouts, TheMeansDifferAndAGapComesLast) {
  // In time, a is 1, 1 and 6 and b is 2, 2 and 2. c is the fastest, but ran once.
  const layout_rates rates{{"x", "a", "", 6}, {"y", "a", "", 6}, {"z", "a", "", 1},
                           {"x", "b", "", 3}, {"y", "b", "", 3}, {"z", "b", "", 3},
                           {"z", "c", "", 6}};
  const auto geometric = rank_layouts(rates);
  EXPECT_EQ(geometric[0].name + geometric[1].name + geometric[2].name, "abc");
  EXPECT_NEAR(cost_of("b", geometric).value_or(factor()).value, std::cbrt(8 / 6.0), 1e-12);
  const auto harmonic = rank_layouts(rates, layout_mean::harmonic);
  EXPECT_EQ(harmonic[0].name + harmonic[1].name + harmonic[2].name, "bac");
  EXPECT_NEAR(cost_of("a", harmonic).value_or(factor()).value, 8 / 6.0, 1e-12);
}

}  // namespace
}  // namespace rafter::testing
