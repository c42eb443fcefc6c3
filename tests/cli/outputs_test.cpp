// What the commands write: never over an input, and valid whatever bytes a name has.
#include "cli/commands.hpp"
#include "rafter/benchmarks/cli/progress.hpp"
#include "rafter/benchmarks/core/tuning_file.hpp"
#include "rafter/benchmarks/regress/comparison_view.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter::testing {
namespace {

class Outputs : public Commands {};

TEST_F(Outputs, ReplaceNoInputThroughAnyName) {
  const auto tuned = folder.write("t.json", to_t4({}));
  const auto chip = folder.write("chip.json", R"({"based_on": "a100-80gb"})");
  const auto space = folder.write(
      "s.json",
      R"({"ConfigurationSpace": {"TuningParameters": [{"Name": "prefetch", "Values": [0]}]}})");
  const auto ratios = folder.write("a.csv", "name,ratio\nmine,5\n");
  const auto link = [&](const std::string& target, const std::string& name) {
    std::filesystem::create_symlink(target, folder / name);
    return folder / name;
  };
  for (const auto& words : std::vector<std::vector<std::string>>{
           {"run", "fake/tunable", "--tuned", tuned, "--out", tuned},
           {"run", "fake/good", "--machine", chip, "--out", link(chip, "l.json")},
           {"tune", "fake/tunable", "--space", space, "--out", folder / "./s.json"},
           {"model", "memory", "--applications", ratios, "--plot", link(ratios, "a.svg")},
           {"model", "roofline", "--machine", "grace," + chip, "--plot", link(chip, "c.svg")},
           {"report", "a=b=" + ratios, "--out", ratios},
           {"gate", chip, tuned, "--out", tuned}})
    EXPECT_THAT(complaint(words), HasSubstr("it is an input")) << words[0] << ' ' << err;
  EXPECT_EQ(folder.read("t.json"), to_t4({}));

  EXPECT_THAT(
      complaint({"run", "fake/good", "--out", folder / "r.json", "--out", link("r.json", "r.csv")}),
      HasSubstr("the same file"));
  std::filesystem::create_directory(folder / "runs");
  link(tuned, "runs/old.json");
  EXPECT_THAT(complaint({"compare", folder / "runs", chip, "--out", tuned}),
              HasSubstr("one of the runs"));
  EXPECT_EQ(starts, 0);
}

TEST_F(Outputs, HaveTheCachesThatBencherNeeds) {
  ASSERT_EQ(call({"machine", "--format", "json"}), 0) << err;
  const auto json = parse_json(out);
  EXPECT_EQ(json["context"]["caches"][0]["size"].GetInt(), MiB);
  EXPECT_STREQ(json["context"]["caches"][0]["type"].GetString(), "Data");
}

TEST_F(Outputs, AreValidWhateverBytesANameHas) {
  EXPECT_EQ(valid_utf8("é\xE9€\xF0\x9F\x98\x80"), "éé€\xF0\x9F\x98\x80");
  // An overlong slash, a surrogate, and a character that is cut short.
  EXPECT_EQ(valid_utf8("\xC0\xAF\xED\xA0\x80\xE2\x82"), "À¯í\xC2\xA0\xC2\x80â\xC2\x82");

  const std::string name = "caf\xE9]]>\xEF\xBF\xBE\xEF\xBF\xBF\x01\x85.";
  const comparison result{name, name, 0.05, {{name, verdict::missing}}};
  EXPECT_THAT(comparison_junit(result), HasSubstr(">café]]&gt;    .: missing</failure>"));
  EXPECT_THAT(comparison_junit({.error = name}), HasSubstr(">café]]&gt;    .</error>"));
  EXPECT_THAT(comparison_json(result),
              HasSubstr("café]]>\xEF\xBF\xBE\xEF\xBF\xBF\\u0001\xC2\x85."));
  EXPECT_THAT(comparison_markdown(result), Not(HasSubstr("\xE9")));
  EXPECT_THAT(comparison_csv(result), HasSubstr("café"));
}

TEST(Progress, IsAFewLinesWithoutATerminal) {
  std::ostringstream log;
  progress bar(log, 100);
  for (size_t done = 0; done < 100; ++done) bar.show(done, "case");
  EXPECT_EQ(log.str(), "0/100 case\n20/100 case\n40/100 case\n60/100 case\n80/100 case\n");
}

TEST_F(Outputs, KeepAnotherCommandsTrialsOfTheSameSearch) {
  tuned_case theirs{.name = "a", .trials = {{{{"x", 1}}}, {{{"x", 2}}}}, .winner = tuning_winner{}};
  std::vector saved{tuned_case{.name = "b"}, theirs};
  merge_search(saved, {.name = "a", .trials = {{{{"x", 1}}}, {{{"x", 3}}}}});
  ASSERT_EQ(saved.size(), 2);
  EXPECT_EQ(saved[1].trials.size(), 3);
  EXPECT_TRUE(saved[1].winner);
  merge_search(saved, {.name = "a", .trials = {{.error = "wrong"}}});
  EXPECT_FALSE(saved[1].winner);
}

}  // namespace
}  // namespace rafter::testing
