#include "rafter/benchmarks/core/metrics.hpp"

#include "cli/commands.hpp"
#include "rafter/benchmarks/core/result_file.hpp"

namespace rafter::testing {
namespace {

class Metrics : public Commands {
 protected:
  /// Three samples, of one launch to warm the caches and two that are timed.
  int measure_metered(std::vector<std::string> words) {
    words.insert(words.begin(), {"run", "fake/metered", "--size=8kB", "--repetitions=3",
                                 "--benchmark_min_time=2x"});
    return call(words);
  }

  /// The cell under `title`, in the first row that starts with `name`.
  static double csv_number(const std::string& text, const std::string& name,
                           const std::string& title) {
    const auto lines = split(replaced(text, "\"", ""), "\n");
    const auto titles = split(lines.at(0), ",");
    const auto line = std::ranges::find_if(lines, [&](auto& l) { return l.starts_with(name); });
    return std::stod(split(lines.at(line - lines.begin()), ",")
                         .at(std::ranges::find(titles, title) - titles.begin()));
  }

  const fake_metrics rows;
};

TEST_F(Metrics, ANewOneIsARowAndAMeter) {
  ASSERT_EQ(measure_metered({"--out", folder / "r.json", "--out", folder / "r.csv"}), 0) << err;
  // The timed launches are the 2nd and 3rd, the 5th and 6th, and the 8th and 9th.
  const std::vector joules{(4 + 9) / 2.0, (25 + 36) / 2.0, (64 + 81) / 2.0};
  const auto json = parse_json(folder.read("r.json"));
  const auto read = read_result(folder / "r.json").cases.at(0);
  for (unsigned i = 0; i < 3; ++i) {
    EXPECT_EQ(json["benchmarks"][i]["fake_joules"].GetDouble(), joules[i]);
    const auto& sample = read.repetitions.at(i);
    EXPECT_EQ(sample.values.at("fake_joules"), joules[i]);
    EXPECT_NEAR(sample.values.at("fake_watts") * sample.seconds, joules[i], 1e-9);
  }
  for (const auto& [place, expected] : {std::pair(3, 36.5), std::pair(4, 30.5)}) {
    const auto& row = json["benchmarks"][place];
    EXPECT_DOUBLE_EQ(row["fake_joules"].GetDouble(), expected);
    EXPECT_NEAR(row["fake_watts"].GetDouble() * row["real_time"].GetDouble() / 1e9, expected, 1e-9);
  }
  EXPECT_EQ(csv_number(folder.read("r.csv"), "fake/", "fake_joules"), 30.5);
  EXPECT_NEAR(csv_number(folder.read("r.csv"), "fake/", "fake_watts") * read.median().seconds, 30.5,
              1e-9);
}

TEST_F(Metrics, RanksCombineAsTheTableSays) {
  const auto all = combine_ranks(std::vector<counters>{{{"fake_joules", 3},
                                                        {metric::latency_seconds, 1},
                                                        {metric::page_bytes, 4096},
                                                        {metric::peak_efficiency, 0.25},
                                                        {metric::flops, 1}},
                                                       {{"fake_joules", 4},
                                                        {metric::latency_seconds, 2},
                                                        {metric::page_bytes, 65536},
                                                        {metric::peak_efficiency, 0.75}}});
  EXPECT_EQ(all, (counters{{"fake_joules", 7},
                           {metric::latency_seconds, 2},
                           {metric::page_bytes, 4096},
                           {metric::peak_efficiency, 0.5}}));
}

TEST_F(Metrics, TheReaderKeepsOneThatItDoesNotKnowAndTakesNothingElseForOne) {
  ASSERT_EQ(measure_metered({"--format", "json"}), 0) << err;
  const auto run = parse_result({"r", replaced(out, "fake_joules", "of_a_later_release")});
  EXPECT_EQ(run.cases.at(0).median().values.at("of_a_later_release"), 30.5);
  EXPECT_EQ(parse_json(to_json(run))["benchmarks"][0]["of_a_later_release"].GetDouble(), 6.5);
  for (const auto& file : {run, read_result(RAFTER_FORMAT1 "/result.json")}) {
    for (const auto& entry : file.cases.at(0).repetitions.at(0).values)
      EXPECT_EQ(metric_named(entry.first).unit.empty(), entry.first == "of_a_later_release")
          << entry.first;
  }
}

TEST_F(Metrics, TheReaderNamesOneThatIsMissing) {
  ASSERT_EQ(measure_metered({"--format", "json"}), 0) << err;
  for (const std::string name : {metric::useful_bytes, metric::flops, metric::items_per_second})
    EXPECT_THAT(refusal([&] { parse_result({"r", replaced(out, '"' + name + '"', "\"other\"")}); }),
                HasSubstr("lacks " + name));
}

TEST_F(Metrics, GoogleBenchmarkReportsTheMeasuredSamples) {
  ASSERT_EQ(measure_metered({"fake/good", "--out", folder / "r.json", "--benchmark_format=csv"}), 0)
      << err;
  const auto lines = split(replaced(out, "\"", ""), "\n");
  const auto run = read_result(folder / "r.json");
  ASSERT_EQ(run.cases.size(), 2);
  // It prints six digits.
  const auto expect = [](double printed, double measured) {
    EXPECT_NEAR(printed / measured, 1, 1e-5);
  };
  for (const auto& c : run.cases) {
    size_t next = 0;
    for (const auto& line : lines) {
      if (!line.starts_with(c.name + ',')) continue;
      const auto row = lines[0] + '\n' + line;
      const auto& sample = c.repetitions.at(next++);
      EXPECT_EQ(csv_number(row, c.name, "iterations"), 2);
      expect(csv_number(row, c.name, "real_time"), sample.seconds * 1e9);
      for (const auto* name : {metric::bytes_per_second, metric::roofline_efficiency})
        expect(csv_number(row, c.name, name), sample.values.at(name));
    }
    EXPECT_EQ(next, 3);
    expect(csv_number(out, c.name + "_median", "real_time"), c.median().seconds * 1e9);
    expect(csv_number(out, c.name + "_mean", "real_time"), c.mean().seconds * 1e9);
  }
  EXPECT_THAT(complaint({"--benchmark_out_format=csv"}), HasSubstr("needs --benchmark_out"));
}

}  // namespace
}  // namespace rafter::testing
