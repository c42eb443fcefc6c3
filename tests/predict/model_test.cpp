#include <cstdlib>
#include <random>

#include "cli/commands.hpp"
#include "rafter/benchmarks/core/result_file.hpp"
#include "rafter/benchmarks/support/chart_layout.hpp"

namespace rafter::testing {
namespace {

const std::string small_kernel =
    R"("threads_per_block": 128, "blocks": 80, "compute_instructions": 27,
    "coalesced_accesses": 0, "uncoalesced_accesses": 6, "barriers": 6,
    "transactions_per_uncoalesced": 32, "bytes_per_warp": 128)";

TEST_F(Commands, MemoryRooflineHasThePublishedBalances) {
  ASSERT_EQ(call({"model", "memory", "--applications", "published", "--format", "json"}), 0);
  const auto json = parse_json(out);
  const std::array balances{65.52, 131.04, 234.0, 728.0};
  for (unsigned i = 0; i < 4; ++i)
    EXPECT_DOUBLE_EQ(json["roofs"][i]["balance"].GetDouble(), balances[i]);
  EXPECT_EQ(json["roofs"][2]["attainable_GBps"].GetDouble(), 6552);
  EXPECT_EQ(json["roofs"][3]["attainable_GBps"].GetDouble(), 4293);
  ASSERT_EQ(json["applications"].Size(), 22 * 4);
  EXPECT_STREQ(json["applications"][11]["name"].GetString(), "CosmoFlow");
  EXPECT_EQ(json["applications"][11]["attainable_GBps"].GetDouble(), 3591);
}

TEST_F(Commands, HongKimTakesItsGpuAndOccupancyFromAMachine) {
  const auto file =
      folder.write("k.json", R"({"kernel": {"registers_per_thread": 16, )" + small_kernel + "}}");
  ASSERT_EQ(call({"model", "hong-kim", file, "--machine", "fx5600", "--format", "json"}), 0) << err;
  const auto json = parse_json(out);
  EXPECT_EQ(json["active_blocks"].GetDouble(), 8192 / 16 / 128);
  EXPECT_STREQ(json["occupancy_limit"].GetString(), "registers");
  EXPECT_EQ(json["mwp"].GetDouble(), 2.28125);
  EXPECT_EQ(starts, 0);
}

TEST_F(Commands, AModelNamesItsBadInput) {
  const auto kernel = [&](const std::string& more) {
    return complaint({"model", "hong-kim", "--machine", "v100",
                      folder.write("k.json", "{\"kernel\": {" + small_kernel + more + "}}")});
  };
  EXPECT_THAT(kernel(", \"active_blocks\": 0"), HasSubstr("kernel.active_blocks must be above 0"));
  EXPECT_THAT(kernel(", \"active_blocks\": NaN"), HasSubstr("kernel.active_blocks"));
  EXPECT_THAT(kernel(", \"active_block\": 4"), HasSubstr("did you mean active_blocks?"));
  EXPECT_THAT(complaint({"model", "hong-kim", folder.write("k.json", "{\"kernel\": {}}")}),
              HasSubstr("lacks gpu"));
  for (const auto* bad : {"0", "-1", "nan", "inf", "1e999", ""}) {
    for (const auto* name : {"--local", "--remote", "--bisection", "--ratio"})
      EXPECT_THAT(complaint({"model", "memory", name, bad}), HasSubstr(name));
  }
  EXPECT_THAT(complaint({"model"}), HasSubstr("roofline, memory, hong-kim"));
  EXPECT_THAT(complaint({"model", "memory", "--plot", folder / "a.jpg"}), HasSubstr(".svg"));
  EXPECT_THAT(complaint({"run", "--predict"}), HasSubstr("--machine"));
  EXPECT_THAT(complaint({"run", "--predict", "--machine", "m1", "--threads=2"}),
              HasSubstr("--threads"));
  EXPECT_THAT(complaint({"run", "fake/good", "--machine", "h100"}), HasSubstr("add --predict"));
}

TEST_F(Commands, APredictionCannotPassForAMeasurement) {
  for (const auto* format : {"table", "csv", "json"}) {
    ASSERT_EQ(call({"run", "fake/good", "--predict", "--machine", "h100", "--format", format}), 0);
    EXPECT_THAT(out, HasSubstr("predicted"));
  }
  EXPECT_FALSE(parse_json(out).HasMember("benchmarks"));
  ASSERT_EQ(call({"model", "roofline", folder.write("p.json", out)}), 0) << err;
  EXPECT_THAT(out, HasSubstr("(predicted)"));
  EXPECT_EQ(starts, 0);
}

TEST_F(Commands, AResultFileIsReadWhole) {
  call({"run", "fake/good", "fake/wrong", "--backend", "one,two", "--size", "8kB", "--repetitions",
        "2", "--out", folder / "r.json"});
  const auto run = read_result(folder / "r.json");
  ASSERT_EQ(run.cases.size(), 3);
  EXPECT_EQ(run.cases[0].axis_text("size"), "8kB");
  EXPECT_EQ(run.cases[0].repetitions.size(), 2);
  EXPECT_EQ(run.cases[1].error, "a wrong element");
  EXPECT_EQ(run.platforms[run.cases[2].platform].backend, "two");
  ASSERT_EQ(call({"model", "roofline", folder / "r.json", "--machine", "h100", "--format", "json"}),
            0);
  EXPECT_DOUBLE_EQ(parse_json(out)["cases"][0]["intensity"].GetDouble(), 2.0 / 24);
}

TEST_F(Commands, ANameIsDrawnAsTextAndNeverRun) {
  if (std::system("command -v gnuplot >/dev/null") != 0) GTEST_SKIP() << "gnuplot is missing";
  const auto file =
      folder.write("a.json", R"([{"name": "`echo 6`a_b^c'\"\n@x <i>&#x%n\\", "ratio": 5},
                                 {"name": "v[a[i]]>0", "ratio": 50}])");
  ASSERT_EQ(call({"model", "memory", "--applications", file, "--plot", folder / "m.svg", "--plot",
                  folder / "m.pdf", "--plot", folder / "m.PNG"}),
            0)
      << err;
  EXPECT_THAT(folder.read("m.svg"), HasSubstr("`echo 6`a_b^c'\" @x &lt;i>&amp;\u2060#x%n\\<"));
  EXPECT_THAT(folder.read("m.svg"), HasSubstr("v[a[i]]&gt;0"));
  EXPECT_TRUE(folder.read("m.pdf").starts_with("%PDF"));
  EXPECT_TRUE(folder.read("m.PNG").starts_with("\x89PNG"));
}

TEST_F(Commands, TheNumbersPrintWithoutGnuplot) {
  const std::string path = std::getenv("PATH");
  setenv("PATH", "/absent", 1);
  const auto line = complaint({"model", "memory", "--plot", folder / "m.svg"});
  setenv("PATH", path.c_str(), 1);
  EXPECT_THAT(line, HasSubstr("gnuplot"));
  EXPECT_THAT(out, HasSubstr("65.52"));
}

TEST(ChartLayout, CrowdedNamesAreSpreadApart) {
  EXPECT_THAT(spread_apart({0, 50, 50, 50, 99}, 10, 0, 100), ElementsAre(0, 40, 50, 60, 99));
  std::mt19937 random(1);
  chart c{"", {"x", 0, 1}, {"y", 0, 1}};
  for (int i = 0; i < 60; ++i)
    c.captions.push_back({"crowded", {0.4 + random() % 100 / 500.0, 0.4 + random() % 100 / 500.0}});
  auto labels = chart_layout(c).labels;
  std::erase_if(labels, [](const auto& l) { return l.text != "crowded"; });
  EXPECT_GT(labels.size(), 30);
  for (size_t a = 0; a < labels.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      EXPECT_TRUE(std::abs(labels[a].centre.x - labels[b].centre.x) > text_width("crowded") ||
                  std::abs(labels[a].centre.y - labels[b].centre.y) > 0.7 * font_pixels);
    }
  }
}

}  // namespace
}  // namespace rafter::testing
