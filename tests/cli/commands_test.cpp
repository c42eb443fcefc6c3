#include "cli/commands.hpp"

namespace rafter::testing {
namespace {

TEST_F(Commands, RunWritesGoogleBenchmarksFormatWithConsistentCounters) {
  ASSERT_EQ(call({"run", "fake/good", "--size", "8kB", "--repetitions", "2", "--peak", "10",
                  "--format", "json", "--out", folder / "r.json"}),
            0);
  EXPECT_EQ(folder.read("r.json"), out);
  const auto json = parse_json(out);
  EXPECT_STREQ(json["context"]["rafter_format"].GetString(), "1");
  EXPECT_FALSE(json["context"]["partial"].GetBool());
  ASSERT_EQ(json["benchmarks"].Size(), 2 + 3);

  const auto& row = json["benchmarks"][1];
  const double seconds = row["real_time"].GetDouble() / 1e9;
  EXPECT_STREQ(row["name"].GetString(), "fake/good/impl:plain/type:f64/size:8kB");
  EXPECT_STREQ(row["run_type"].GetString(), "iteration");
  EXPECT_STREQ(row["impl"].GetString(), "plain");
  EXPECT_EQ(row["shape"][0].GetInt(), 1000);
  EXPECT_EQ(row["useful_bytes"].GetDouble(), 24'000);
  EXPECT_EQ(row["moved_bytes"].GetDouble(), 32'000);
  EXPECT_EQ(row["flops"].GetDouble(), 2000);
  EXPECT_NEAR(row["bytes_per_second"].GetDouble() * seconds, 24'000, 1e-6);
  EXPECT_NEAR(row["items_per_second"].GetDouble() * seconds, 1000, 1e-6);
  EXPECT_NEAR(row["peak_efficiency"].GetDouble() * 10e9 * seconds, 24'000, 1e-6);
  EXPECT_NEAR(
      row["roofline_efficiency"].GetDouble() * row["roof_bytes_per_second"].GetDouble() * seconds,
      24'000, 1e-6);
  EXPECT_THAT(row["label"].GetString(),
              ::testing::AllOf(HasSubstr("in_cache"), HasSubstr("unbound_threads")));
}

TEST_F(Commands, AFailureStaysInsideItsCase) {
  EXPECT_EQ(call({"run", "fake/wrong", "fake/huge", "fake/good", "--repetitions", "1", "--format",
                  "json"}),
            1);
  const auto json = parse_json(out);
  const auto& rows = json["benchmarks"];
  ASSERT_EQ(rows.Size(), 3);
  EXPECT_TRUE(rows[0]["error_occurred"].GetBool());
  EXPECT_FALSE(rows[0].HasMember("bytes_per_second"));
  EXPECT_STREQ(rows[1]["error_message"].GetString(), "out of memory");
  EXPECT_TRUE(rows[2].HasMember("bytes_per_second"));
  EXPECT_FALSE(rows[2].HasMember("peak_efficiency"));
}

TEST_F(Commands, APeakBelongsToOneBackEnd) {
  const auto file = folder.write("m.json", R"({"peak_GBps": 7})");
  ASSERT_EQ(call({"run", "fake/good", "--backend", "two,one", "--machine", file, "--repetitions",
                  "1", "--format", "json"}),
            0);
  const auto json = parse_json(out);
  EXPECT_EQ(json["context"]["platforms"][0]["peak_bytes_per_second"].GetDouble(), 7e9);
  EXPECT_STREQ(json["benchmarks"][0]["backend"].GetString(), "two");
  EXPECT_EQ(json["benchmarks"][1]["platform"].GetInt(), 1);
  EXPECT_FALSE(json["benchmarks"][1].HasMember("peak_efficiency"));
}

TEST_F(Commands, AnInterruptedRunSavesItsFinishedCases) {
  EXPECT_EQ(call({"run", "fake/good", "fake/stop", "fake/wrong", "--repetitions", "1", "--out",
                  folder / "r.json"}),
            128 + SIGTERM);
  const auto json = parse_json(folder.read("r.json"));
  EXPECT_TRUE(json["context"]["partial"].GetBool());
  EXPECT_EQ(json["benchmarks"].Size(), 1);
  EXPECT_THAT(out, HasSubstr("partial"));
}

TEST_F(Commands, AnOldFileSurvivesARunThatGivesNothing) {
  const auto file = folder.write("r.json", "old");
  EXPECT_EQ(call({"run", "fake/stop", "--out", file}), 128 + SIGTERM);
  EXPECT_EQ(call({"run", "fake/good", "--size", "100TB", "--out", file}), 2);
  EXPECT_EQ(folder.read("r.json"), "old");
}

TEST_F(Commands, BadInputGetsOneLineAndStartsNothing) {
  const std::vector<std::vector<std::string>> commands{{},
                                                       {"fly"},
                                                       {"run", "no\nsuch"},
                                                       {"run", "--frobnicate"},
                                                       {"run", "--size"},
                                                       {"run", "--size", "0MiB"},
                                                       {"run", "--size", "-1GB"},
                                                       {"run", "--size", "1e40GB"},
                                                       {"run", "--size", "1MB", "--shape", "5"},
                                                       {"run", "--filter", "["},
                                                       {"run", "--threads", "0"},
                                                       {"run", "--repetitions", "1.5"},
                                                       {"run", "--peak", "nan"},
                                                       {"run", "--format", "xml"},
                                                       {"run", "--backend", "three"},
                                                       {"run", "--out", folder / "absent/r.json"},
                                                       {"run", "--machine", "a100"},
                                                       {"list", "--impl", ""},
                                                       {"machine", "fake"}};
  for (const auto& words : commands) {
    SCOPED_TRACE(::testing::PrintToString(words));
    EXPECT_EQ(call(words), 2);
    EXPECT_THAT(err, ::testing::MatchesRegex("rafter: [^\n]+\n"));
    EXPECT_EQ(out, "");
  }
  EXPECT_EQ(starts, 0);
}

TEST_F(Commands, ListAndHelpStartNothing) {
  EXPECT_EQ(call({"list", "fake/good", "--size", "1TB"}), 0);
  EXPECT_THAT(out, ::testing::StartsWith("fake/good/impl:plain/type:f64/size:1TB\n"));
  EXPECT_EQ(call({"list", "--format", "json"}), 0);
  EXPECT_EQ(parse_json(out)["cases"].Size(), 5);
  for (const auto* name :
       {"run", "list", "machine", "space", "tune", "compare", "gate", "report", "check", "accept",
        "network", "model", "model roofline", "model memory", "model hong-kim"}) {
    auto words = split(name, " ");
    words.emplace_back("--help");
    EXPECT_EQ(call(words), 0);
    EXPECT_THAT(out, HasSubstr("Examples:\n  ")) << name;
    EXPECT_EQ(too_wide(out), "");
  }
  call({"tune", "--help"});
  EXPECT_THAT(out, HasSubstr("Usage: rafter tune [OPTIONS] --out FILE [BENCHMARK...]\n"));
  call({"gate", "--help"});
  EXPECT_THAT(out, HasSubstr("Usage: rafter gate [OPTIONS] BASE_PROGRAM NEW_PROGRAM"));
  const size_t own_cases = out.find("rafter's own cases");
  EXPECT_LT(out.find("  --threshold"), own_cases);
  EXPECT_THAT(out.substr(own_cases),
              ::testing::AllOf(HasSubstr("  --suite"), HasSubstr("Values: plain")));
  EXPECT_EQ(call({"--version"}), 0);
  EXPECT_EQ(starts, 0);
}

TEST_F(Commands, MachineShowsEveryBackEnd) {
  EXPECT_EQ(call({"machine", "--format", "csv"}), 0);
  EXPECT_THAT(out, ::testing::AllOf(HasSubstr("\none,example,L1,probe,"),
                                    HasSubstr("\ntwo,example,memory,probe,")));
}

}  // namespace
}  // namespace rafter::testing
