#include <cmath>
#include <random>

#include "cli/commands.hpp"
#include "rafter/benchmarks/regress/run_comparison.hpp"

namespace rafter::testing {
namespace {

std::string gbench_row(const std::string& name, const std::string& time,
                       const std::string& more = "") {
  return R"({"name": ")" + name + R"(", "real_time": )" + time + more + "},";
}

/// Twelve steady benchmarks, and some more rows.
std::string gbench(const std::string& rows, int cpus = 2) {
  std::string text =
      R"({"context": {"num_cpus": )" + std::to_string(cpus) + R"(}, "benchmarks": [)" + rows;
  for (int i = 0; i < 12; ++i) text += gbench_row("steady/" + std::to_string(i), "100");
  return text + "]}";
}

class Compare : public Commands {
 protected:
  int compare(const std::string& base, const std::string& next,
              std::vector<std::string> words = {"--format", "csv"}) {
    words.insert(words.begin(),
                 {"compare", folder.write("base.json", base), folder.write("new.json", next)});
    return call(words);
  }
};

TEST_F(Compare, ReadsRowsOfEveryAge) {
  const auto base =
      gbench(gbench_row("a", "2", R"(, "time_unit": "us")") + gbench_row("b_mean", "7") +
             gbench_row("b_median", "5") + gbench_row("b_stddev", "NaN") +
             gbench_row("c", "1", R"(, "error_occurred": true)") +
             gbench_row("real_mean", "1", R"(, "run_type": "iteration")"));
  const auto next = gbench(gbench_row("a", "4000", R"(, "cv": -NaN, "rate": Infinity)") +
                           gbench_row("a_p99", "9", R"(, "run_type": "aggregate")") +
                           gbench_row("b", "5") + gbench_row("b", "NaN") + gbench_row("c", "1") +
                           gbench_row("real_mean", "1", R"(, "run_type": "iteration")"));
  EXPECT_EQ(compare(base, next), 1) << err;
  EXPECT_THAT(out, ::testing::ContainsRegex("\na,slower,(2|1.9999)"));
  EXPECT_THAT(out, ::testing::AllOf(HasSubstr("\nb,inconclusive,1,"), HasSubstr("\nc,new,"),
                                    HasSubstr("\nreal_mean,"), Not(HasSubstr("p99"))));
  EXPECT_EQ(compare(base, next, {"--allow", "^a$"}), 0);
  EXPECT_EQ(compare(base, next, {"--allow", "^a$", "--strict"}), 3);
}

TEST_F(Compare, NamesakesStayApartAndABannerIsSkipped) {
  const auto row = [](int family, const char* time) {
    return gbench_row("twice", time, R"(, "family_index": )" + std::to_string(family));
  };
  const auto base = gbench(row(4, "10") + row(5, "5000"));
  EXPECT_EQ(compare(base, "[info] Kokkos {OpenMP}\n" + gbench(row(5, "5000") + row(4, "1000")) +
                              "\nbye\n"),
            1)
      << err;
  EXPECT_THAT(
      out, ::testing::AllOf(HasSubstr("\ntwice,slower,"), HasSubstr("\ntwice #2,inconclusive,1,")));
  EXPECT_EQ(compare(base, base + "\n" + base), 2);
  EXPECT_THAT(err, HasSubstr("several runs"));
}

TEST_F(Compare, AnotherMachineIsNamedAndCanBeAccepted) {
  EXPECT_EQ(compare(gbench("", 2), gbench("", 4)), 2);
  EXPECT_THAT(err, HasSubstr("before: 2 CPUs; now: 4 CPUs; --any-machine"));
  EXPECT_EQ(compare(gbench("", 2), gbench("", 4), {"--any-machine"}), 0) << err;
}

TEST_F(Compare, WhatFailedOrWentMissingCannotPass) {
  const auto base = gbench(gbench_row("a", "1"));
  for (const auto& row :
       {std::string(), gbench_row("a", "0", R"(, "skipped": true)"), gbench_row("a", "Infinity"),
        gbench_row("a", "1") + gbench_row("a", "0", R"(, "error_occurred": true)")})
    EXPECT_EQ(compare(base, gbench(row)), 1) << row;
  EXPECT_EQ(compare(base, R"({"benchmarks": []})"), 2);
  EXPECT_EQ(compare(base, gbench(gbench_row("a", "1"), 64)), 2);
  EXPECT_THAT(err, HasSubstr("other machines"));
  for (const auto& bad : {base.substr(0, 90), std::string("[1]"), std::string("name,time")}) {
    EXPECT_EQ(compare(base, bad), 2);
    EXPECT_THAT(err, HasSubstr("new.json"));
  }
  EXPECT_EQ(compare(base, base, {"--out", folder / "base.json"}), 2);
  call({"run", "fake/good", "--predict", "--machine", "m1", "--format", "json"});
  EXPECT_EQ(compare(std::string(out), std::string(out)), 2);
  EXPECT_THAT(err, HasSubstr("predictions"));
}

TEST_F(Compare, NamesStayTextInMarkdownAndJUnit) {
  const std::string name = R"(f<a|b>`&\"\n)";
  compare(gbench(gbench_row(name, "1")), gbench(gbench_row(name, "3")),
          {"--out", folder / "s.md", "--out", folder / "j.xml"});
  EXPECT_THAT(folder.read("s.md"),
              HasSubstr("| <code>f&lt;a&#124;b&gt;&#96;&amp;\" </code> | **slower** | 3.00 |"));
  EXPECT_THAT(folder.read("j.xml"), HasSubstr("name=\"f&lt;a|b&gt;`&amp;&#34; \"><failure "));
  EXPECT_THAT(folder.read("j.xml"), HasSubstr("tests=\"13\" failures=\"1\""));
}

TEST_F(Compare, AFolderTeachesEachCasesOwnNoise) {
  for (int run = 0; run < 10; ++run) {
    folder.write("past/" + std::to_string(run) + ".json",
                 gbench(gbench_row("quiet", std::to_string(1000 + run % 2 * 5)) +
                        gbench_row("loud", std::to_string(900 + run % 2 * 200)) +
                        (run < 5 ? gbench_row("retired", "1") : "")));
  }
  EXPECT_EQ(call({"compare", folder / "past",
                  folder.write("new.json",
                               gbench(gbench_row("quiet", "1250") + gbench_row("loud", "1250"))),
                  "--format", "json"}),
            1);
  const auto json = parse_json(out);
  EXPECT_STREQ(json["cases"][0]["verdict"].GetString(), "slower");
  EXPECT_STREQ(json["cases"][1]["verdict"].GetString(), "inconclusive");
  EXPECT_EQ(json["cases"][1]["history"].Size(), 11);
  EXPECT_EQ(json["cases"].Size(), 14);
}

TEST_F(Compare, AnOldSpeedUpOrAShortRunHidesNothing) {
  for (int run = 0; run < 8; ++run)
    folder.write("past/" + std::to_string(run) + ".json",
                 gbench(gbench_row("a", std::to_string((run < 3 ? 3000 : 1000) + run % 2 * 5)) +
                        (run < 7 ? gbench_row("b", "1") : "")));
  const auto next = folder.write("new.json", gbench(gbench_row("a", "1300")));
  EXPECT_EQ(call({"compare", folder / "past", next, "--format", "csv"}), 1);
  EXPECT_THAT(out, ::testing::AllOf(HasSubstr("\na,slower"), HasSubstr("\nb,missing")));
  EXPECT_THAT(complaint({"compare", folder / "past", next, "--out", folder / "past/v.json"}),
              HasSubstr("one of the runs"));
  EXPECT_EQ(call({"compare", folder / "absent", next, "--out", folder / "j.xml"}), 2);
  EXPECT_THAT(folder.read("j.xml"), HasSubstr("errors=\"1\""));
}

TEST_F(Compare, ALastingStepIsDatedAndOneBadNightIsNot) {
  const auto night = [&](int day, double a, double b) {
    auto text = gbench(gbench_row("<a>", std::to_string(a + day % 3 * 10)) +
                       gbench_row("b", std::to_string(b)));
    text.insert(text.find("\"num_cpus"), R"("date": "2026-03-)" + std::to_string(10 + day) +
                                             R"(", "GIT_COMMIT_HASH": "c)" + std::to_string(day) +
                                             "\", ");
    return text;
  };
  for (int day = 0; day < 16; ++day)
    folder.write("past/" + std::to_string(day) + ".json",
                 night(day, day < 14 ? 1000 : 1200, day == 5 ? 160 : 100));
  EXPECT_EQ(call({"compare", folder / "past", folder.write("new.json", night(16, 1200, 150)),
                  "--format", "json", "--out", folder / "h.html", "--plot", folder / "h.svg"}),
            1)
      << err;
  const auto json = parse_json(out);
  const auto& step = json["cases"][0];
  EXPECT_STREQ(step["verdict"].GetString(), "slower");
  EXPECT_STREQ(step["changes"][0]["date"].GetString(), "2026-03-24");
  EXPECT_NEAR(step["changes"][0]["ratio"].GetDouble(), 1.2, 0.01);
  EXPECT_STREQ(json["cases"][1]["verdict"].GetString(), "inconclusive");
  EXPECT_FALSE(json["cases"][1].HasMember("changes"));
  EXPECT_THAT(
      folder.read("h.html"),
      ::testing::AllOf(HasSubstr("20% more time since 2026-03-24 (c14)"), Not(HasSubstr("<a>"))));
  EXPECT_THAT(folder.read("h.svg"), HasSubstr("2026-03-24 (c14)"));
}

TEST(CompareRuns, SpikyHistoriesRarelyFailAndALastingStepDoes) {
  std::mt19937 random(3);
  std::normal_distribution noise(0.0, 0.025);
  const auto runs = [&](int count, double first) {
    std::vector<benchmark_run> all(count);
    for (auto& run : all) {
      for (int i = 0; i < 15; ++i)
        run.entries.push_back(
            {std::to_string(i), "", "",
             (i == 0 ? first : 1) *
                 std::exp(noise(random) + (random() % 50 == 0 ? 0.01 * (random() % 60) : 0))});
    }
    return all;
  };
  int alarms = 0;
  int dated = 0;
  for (int i = 0; i < 100; ++i) {
    const auto past = runs(15, 1);
    const auto cases = compare_runs(past, runs(1, 1), 0.05).cases;
    alarms +=
        std::any_of(cases.begin(), cases.end(), [](const auto& c) { return c.blocks(); }) ? 1 : 0;
    const auto stepped = compare_runs(past, runs(5, 1.2), 0.05).cases[0];
    dated += stepped.blocks() && stepped.levels.back().begin == 15 ? 1 : 0;
  }
  EXPECT_LE(alarms, 5);
  EXPECT_GE(dated, 90);
}

TEST_F(Compare, ReadsThePublicSamples) {
  if (sample_file("").empty()) GTEST_SKIP() << "RAFTER_SAMPLES_DIR is not set";
  const auto path = [](const std::string& name) {
    return sample_file("google_benchmark/" + name + ".json");
  };
  EXPECT_EQ(read_runs(path("2019_repetitions"))[0].entries.size(), 24);
  EXPECT_EQ(call({"compare", path("2018_aggregates"), path("2018_aggregates")}), 0);
  EXPECT_THAT(out, Not(HasSubstr("_mean")));
  EXPECT_EQ(call({"compare", path("2018_error_row"), path("2018_error_row")}), 1);
  EXPECT_THAT(out, HasSubstr(" 1 failed"));
  const auto nvbench = read_runs(sample_file("nvbench/test_ref.json"))[0].entries;
  EXPECT_EQ(nvbench.size(), 126 - 38);
  EXPECT_EQ(nvbench[2].name, "single_float64_axis/Device=0 Duration=0");
  EXPECT_EQ(nvbench[2].machine, "Quadro GV100");
  EXPECT_DOUBLE_EQ(nvbench[2].seconds, 3.9224058844425625e-06);
  EXPECT_EQ(call({"compare", path("1.9.4_m1pro"), path("1.9.4_genoa")}), 2);
}

TEST(CompareRuns, NoiseRarelyFailsAndATwofoldSlowdownDoes) {
  std::mt19937 random(9);
  std::normal_distribution noise(0.0, 0.05);
  const auto run = [&](double first, double roof) {
    benchmark_run r;
    for (int i = 0; i < 20; ++i)
      r.entries.push_back({std::to_string(i), "", "",
                           (i == 0 ? first : 1) * std::exp(noise(random)) / roof *
                               (i == 7 && random() % 2 == 0 ? 1.4 : 1),
                           0, 1e9 * roof});
    return std::vector{r};
  };
  int alarms = 0;
  int caught = 0;
  for (int i = 0; i < 200; ++i) {
    const auto cases = compare_runs(run(1, 1), run(1, i % 2 == 0 ? 1 : 0.5), 0.05).cases;
    alarms +=
        std::any_of(cases.begin(), cases.end(), [](const auto& c) { return c.blocks(); }) ? 1 : 0;
    caught += compare_runs(run(1, 1), run(2, 1), 0.05).cases[0].blocks() ? 1 : 0;
  }
  EXPECT_LE(alarms, 10);
  EXPECT_GE(caught, 190);
}

}  // namespace
}  // namespace rafter::testing
