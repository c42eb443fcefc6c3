#include <cmath>

#include "cli/commands.hpp"
#include "rafter/benchmarks/core/machine_file.hpp"
#include "rafter/benchmarks/core/result_file.hpp"
#include "rafter/benchmarks/results/run_text.hpp"

namespace rafter::testing {
namespace {

using ::testing::AllOf;

class Offers : public Commands {
 protected:
  using rates = std::vector<std::pair<std::string, double>>;

  /// Each is FAMILY/KERNEL[/LAYOUT], at so many G points a second.
  static run_result run_of(const rates& all) {
    run_result run{.platforms = {{"openmp",
                                  "host",
                                  example_cpu(),
                                  "rafter",
                                  {{{"memory", "copy", 100e9}}, 2e12, 1e12}}}};
    for (const auto& [name, rate] : all) {
      const auto parts = split(name, "/");
      case_result c{name, parts[0], parts[1], 0, {{"type", "f64"}}, {GiB}, "SoA"};
      if (parts.size() > 2) c.axes.insert(c.axes.begin(), {"layout", parts[2]});
      c.repetitions = {{1 / rate,
                        {{"items_per_second", rate * 1e9},
                         {"bytes_per_second", 24e9 * rate},
                         {"useful_bytes", 24e9},
                         {"moved_bytes", 24e9},
                         {"flops", 2e9},
                         {"roof_bytes_per_second", 100e9},
                         {"roofline_efficiency", 0.5}}}};
      run.cases.push_back(c);
    }
    return run;
  }

  std::string file(const std::string& label, const rates& all) {
    return folder.write(label + ".json", to_json(run_of(all)));
  }

  std::string profile(const std::string& label, const rates& seconds) {
    auto run = run_of({});
    run.profile = {"solver", "", 10};
    for (const auto& [name, time] : seconds)
      run.cases.push_back(
          {.name = name,
           .family = "profile",
           .kernel = name,
           .repetitions = {{time, {{"calls", 1}, {"total_seconds", time}, {"share", time / 10}}}}});
    return folder.write(label + ".json", to_json(run));
  }

  /// `a` leads on triad, and `b` on both applications.
  std::vector<std::string> two_machines() {
    return {file("a", {{"stream/triad", 8}, {"apps/lbm", 1}, {"apps/wave", 1}}),
            file("b", {{"stream/triad", 2}, {"apps/lbm", 4}, {"apps/wave", 9}})};
  }

  const rapidjson::Value& ranking(std::vector<std::string> words,
                                  const std::vector<std::string>& more = {}) {
    words.insert(words.begin(), {"report", "--format", "json"});
    words.insert(words.end(), more.begin(), more.end());
    if (call(words) != 0) throw std::runtime_error(err);
    json = parse_json(out);
    return json["ranking"];
  }

  rapidjson::Document json;
};

std::string stream_log(const std::string& elements, const std::string& triad,
                       const std::string& ending) {
  return "STREAM version $Revision: 5.10 $\nThis system uses 8 bytes per array element.\nArray "
         "size = " +
         elements +
         " (elements), Offset = 0 (elements)\nFunction    Best Rate MB/s  Avg time     Min time    "
         " Max time\nTriad:  " +
         triad + "  0.006969  0.006926  0.007042\n" + ending + "\n";
}

TEST_F(Offers, TheScoreIsAWeightedGeometricMean) {
  const auto prices =
      folder.write("p.csv", "label,price,watts,devices\na,1000,100,1\nb,2500,100,1\n");
  // The families weigh alike: sqrt(1/4 * sqrt(4 * 9)).
  const auto& best = ranking(two_machines(), {"--machines", prices})[0];
  EXPECT_STREQ(best["label"].GetString(), "b");
  EXPECT_NEAR(best["score"].GetDouble(), std::sqrt(1.5), 1e-9);
  EXPECT_NEAR(best["score_per_price"].GetDouble(), std::sqrt(1.5) * 2 / 5000, 1e-12);
  EXPECT_NEAR(best["score_per_watt"].GetDouble(), std::sqrt(1.5) * 2 / 200, 1e-12);
  EXPECT_STREQ(json["sensitivity"][0].GetString(), "a leads if the weight of apps is halved.");
  EXPECT_NEAR(ranking(two_machines(), {"--baseline", "B"})[1]["score"].GetDouble(),
              1 / std::sqrt(1.5), 1e-9);
  for (const auto* weights :
       {"kernel,weight\nstream/triad,3\napps/lbm,1\n",
        "Our weights\n\nWeight;Kernel\n75%;TRIAD\n25%;apps\n0%;wave\n100%;Total\n"})
    EXPECT_NEAR(ranking(two_machines(), {"--weights", folder.write("w.csv", weights)})[1]["score"]
                    .GetDouble(),
                0.5, 1e-9)
        << weights;
  call({"report", folder / "a.json", folder / "b.json", "--machines", prices, "--out",
        folder / "r.csv"});
  EXPECT_THAT(out, AllOf(HasSubstr("b has the highest score: 1.22 times that of a."),
                         HasSubstr("a has the highest score for its price")));
  EXPECT_EQ(too_wide(out), "");
  EXPECT_THAT(folder.read("r.csv"), ::testing::ContainsRegex("ranking,.*,1,b,measured,1.22"));
}

TEST_F(Offers, ABadWeightOrBaselineIsRefusedByName) {
  const auto files = two_machines();
  for (const auto& [rows, cause] : {std::pair{"traid,1", "traid"},
                                    {"lbm,-1", "apps/lbm is negative"},
                                    {"wave,1\nlbm,", "no weight"},
                                    {"lbm,0", "above 0"},
                                    {"lbm,1\napps/lbm,2", "twice"},
                                    {"lbm,1\nwave,5%", "unit"}})
    EXPECT_THAT(complaint({"report", files[0], "--weights",
                           folder.write("w.csv", std::string("kernel,weight\n") + rows)}),
                HasSubstr(cause));
  EXPECT_THAT(complaint({"report", files[0], "--baseline", "other"}), HasSubstr("'other'"));
}

TEST_F(Offers, RunsAreScoredOnWhatTheyShareAndNoiseTies) {
  const auto& all =
      ranking({file("other", {{"apps/wave", 9}}), file("a", {{"stream/triad", 1}, {"apps/lbm", 1}}),
               file("b", {{"stream/triad", 1.02}, {"apps/lbm", 1}, {"apps/vadv", 9}}),
               file("c", {{"stream/triad", 0.8}, {"apps/lbm", 1}})});
  EXPECT_EQ(all[1]["rank"].GetInt(), 1);
  EXPECT_EQ(all[2]["rank"].GetInt(), 3);
  EXPECT_TRUE(all[3]["score"].IsNull());
  EXPECT_STREQ(all[3]["missing"][0].GetString(), "apps/lbm, f64");
}

TEST_F(Offers, ALogIsComparedOnBandwidthAndLeavesTheLayoutsAlone) {
  const auto& all =
      ranking({folder.write("old.txt", stream_log("900000000", "500000.0", "Solution Validates")),
               file("a", {{"stream/triad", 1}, {"apps/lbm/x", 4}, {"apps/lbm/y", 1}}),
               file("b", {{"stream/triad", 1}, {"apps/lbm/x", 2}, {"apps/lbm/y", 3}})});
  EXPECT_STREQ(all[2]["origin"].GetString(), "imported");
  EXPECT_TRUE(all[2]["score"].IsNull());
  EXPECT_EQ(all[2]["triad_bytes_per_second"].GetDouble(), 500e9);
  EXPECT_STREQ(json["layout"][1]["layout"].GetString(), "x (SoA)");
  EXPECT_NEAR(json["layout"][1]["cost"].GetDouble(), 1.5, 1e-9);
  for (const auto& row : json["portability"].GetArray())
    EXPECT_GT(row["application"].GetDouble(), 0.3);
}

TEST_F(Offers, StreamsLogsKeepTheirSizesAndValidation) {
  const auto machine_of = [&](const std::string& log) -> const rapidjson::Value& {
    ranking({folder.write("s.txt", log)});
    return json["machines"][0];
  };
  const auto valid =
      stream_log("900000000", "80000.5", "Solution Validates: avg error less than 1e-13");
  EXPECT_EQ(
      machine_of(stream_log("1000", "999000", "Solution Validates") + valid)["bytes_per_second"]
          .GetDouble(),
      80000.5e6);
  EXPECT_STREQ(machine_of(stream_log("1000", "999000", "Solution Validates"))["doubts"].GetString(),
               "in_cache");
  EXPECT_STREQ(machine_of(stream_log("900000000", "1", ""))["doubts"].GetString(), "not_validated");
  EXPECT_STREQ(machine_of(stream_log("900000000", "1", "Failed Validation on array a[]"))["doubts"]
                   .GetString(),
               "failed");
  const auto& fortran = machine_of(
      " Array size =  900000000\r\n Assuming  8 bytes per DOUBLE PRECISION word\r\nFunction     "
      "Rate (MB/s)  Avg time   Min time  Max time\r\n"
      "Copy:  **********  0.1  0.1  0.1\r\nTriad:  7123.4567  0.1  0.1  0.1\r\n Solution "
      "Validates!\r\n");
  EXPECT_NEAR(fortran["bytes_per_second"].GetDouble(), 7123.4567e6, 1);
  EXPECT_STREQ(fortran["doubts"].GetString(), "");
  EXPECT_THAT(complaint({"report", folder.write("s.txt", stream_log("9", "fast", ""))}),
              HasSubstr("line 5"));
  if (sample_file("").empty()) return;
  EXPECT_NEAR(ranking({sample_file("stream/haswell_cray.txt"),
                       sample_file("stream/power8_xl.txt")})[0]["triad_bytes_per_second"]
                  .GetDouble(),
              245151.7e6, 1);
}

TEST_F(Offers, AProfileWeighsItsKernelsByTheirTime) {
  const std::vector files{profile("a", {{"flux", 6}, {"update", 2}}),
                          profile("b", {{"flux", 3}, {"update", 32}})};
  // 2^(3/4) * (1/16)^(1/4), and then by the other machine's times.
  EXPECT_NEAR(ranking(files)[1]["score"].GetDouble(), std::pow(2, -0.25), 1e-9);
  EXPECT_NEAR(ranking(files, {"--weights", files[1]})[1]["score"].GetDouble(),
              std::pow(2, (3 - 4 * 32) / 35.0), 1e-9);
  call({"report", files[0], files[1]});
  EXPECT_THAT(out, ::testing::ContainsRegex("update +2.00 s +32.0 s"));
}

TEST(PublishedBandwidth, AllowsForTheCoresInUse) {
  const auto text = [](const char* name, int cores, double roof) {
    platform on{.facts = {.name = name, .units = cores}, .measured = {{{"memory", "", roof}}}};
    auto lines = against_published(on, {});
    return joined(split(lines, "\n"), " ");
  };
  EXPECT_THAT(text("AMD EPYC 9755 128-Core Processor", 64, 245e9),
              AllOf(HasSubstr("estimated"), HasSubstr("100% of that. That is normal.")));
  EXPECT_THAT(text("AMD EPYC 9755 128-Core Processor", 256, 245e9),
              AllOf(HasSubstr("50% of that"), HasSubstr("memory channels")));
  EXPECT_EQ(text("AMD EPYC", 2, 50e9), "");
  EXPECT_EQ(known_machine_for("Apple M1 Max")->name, "m1-max");
  EXPECT_EQ(known_machine_for("NVIDIA A100-SXM4-40GB")->name, "a100-40gb");
  EXPECT_EQ(known_machine_for("NVIDIA H100 PCIe"), nullptr);
}

}  // namespace
}  // namespace rafter::testing
