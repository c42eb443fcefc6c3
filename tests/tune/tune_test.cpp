#include "cli/commands.hpp"
#include "rafter/benchmarks/core/tuning_file.hpp"

namespace rafter::testing {
namespace {

std::string t1(const std::string& parameters, const std::string& condition = "True") {
  return R"({"ConfigurationSpace": {"TuningParameters": [)" + parameters +
         R"(], "Conditions": [{"Expression": ")" + condition + R"(", "Parameters": ["wrong"]}]}})";
}

TEST_F(Commands, SpaceListsItsConfigurationsAsText) {
  const auto file = folder.write(
      "s.json",
      t1(R"({"Name": "x", "Type": "int", "Values": [0.5, -2, 0.5, 9]}, {"Name": "s", "Values": "['=a', 'b,c']"})",
         "x < most"));
  ASSERT_EQ(call({"space", file, "--set", "most=3", "--list"}), 0) << err;
  EXPECT_EQ(out, "x,s\n0.5,'=a\n0.5,\"b,c\"\n-2,'=a\n-2,\"b,c\"\n");
  EXPECT_THAT(complaint({"space", file}),
              HasSubstr("s.json': condition 1, 'x < most': column 5: unknown name 'most'"));
  EXPECT_THAT(complaint({"space", file, "--set", "mos=3"}),
              HasSubstr("no such parameter or limit"));
}

TEST_F(Commands, ASpacesLimitsCanChange) {
  ASSERT_EQ(call({"space", "microhh", "--set", "max_threads_per_sm=1536", "--set",
                  "max_threads_per_block=1024", "--format", "json"}),
            0);
  EXPECT_EQ(parse_json(out)["valid"].GetInt(), 144'000);
  EXPECT_EQ(parse_json(out)["cartesian"].GetInt(), 1'166'400);
  ASSERT_EQ(call({"space", "hotspot", "--machine", "fx5600"}), 0);
  EXPECT_THAT(out, HasSubstr("max_threads = 512"));
  EXPECT_EQ(too_wide(out), "");
}

TEST_F(Commands, TuneWritesT4AndRunAppliesIt) {
  const auto narrow = folder.write("n.json", t1(R"({"Name": "prefetch", "Values": [64, 128, 192]})",
                                                "stream == 0 and prefetch > 64"));
  ASSERT_EQ(call({"tune", "fake/tunable", "--budget", "0.1s", "--space", narrow, "--out",
                  folder / "t.json"}),
            0)
      << err;
  const auto json = parse_json(folder.read("t.json"));
  EXPECT_STREQ(json["schema_version"].GetString(), "1.0.0");
  EXPECT_STREQ(json["results"][1]["case"].GetString(), "fake/tunable/impl:plain/type:f64");
  EXPECT_GT(json["results"][1]["configuration"]["prefetch"].GetInt(), 64);
  EXPECT_EQ(json["metadata"]["searches"][0]["candidates"].GetInt(), 1 + 2);

  auto records = read_tuning(folder / "t.json");
  records[0].winner = {{{"prefetch", 192}, {"team", 64}}, {2, 2, 2}};
  records[0].device = "elsewhere";
  const auto file = folder.write("t.json", to_t4(records));
  ASSERT_EQ(
      call({"run", "fake/tunable", "--tuned", file, "--repetitions", "1", "--format", "json"}), 0)
      << err;
  EXPECT_THAT(err, HasSubstr("from another machine: elsewhere"));
  EXPECT_EQ(parse_json(out)["benchmarks"][0]["tuning"]["prefetch"].GetInt(), 192);
  EXPECT_EQ(parse_json(out)["benchmarks"][0]["tuned_from"].GetString(), file);
  ASSERT_EQ(
      call({"run", "fake/tunable", "--tuned", file, "--set", "stream=0", "--repetitions", "1"}), 0)
      << err;
  EXPECT_THAT(out, HasSubstr("prefetch=192"));
  EXPECT_THAT(complaint({"run", "fake/good", "--tuned", file}), HasSubstr("no tuned parameters"));
}

TEST_F(Commands, TuneLeavesAForeignFileAlone) {
  const auto file = folder.write("t.json", R"({"results": []})");
  EXPECT_THAT(complaint({"tune", "fake/tunable", "--out", file}),
              HasSubstr("not a file of 'rafter tune'"));
  EXPECT_EQ(folder.read("t.json"), R"({"results": []})");
  EXPECT_THAT(complaint({"tune", "fake/good", "--out", folder / "n.json"}),
              HasSubstr("parameters"));
  EXPECT_THAT(complaint({"tune", "fake/tunable", "--out", folder / "n.json", "--space", "hotspot"}),
              HasSubstr("no parameter"));
}

}  // namespace
}  // namespace rafter::testing
