#include "rafter/benchmarks/measure/turns.hpp"

#include "cli/commands.hpp"
#include "examples.hpp"
#include "rafter/benchmarks/select/plan.hpp"
#include "rafter/benchmarks/select/selection.hpp"

namespace rafter::testing {
namespace {

/// Five layouts with two loops each, in groups that may hold `layouts` of them.
std::vector<std::string> groups_within(double layouts) {
  const auto cases = select(builtin_cases(), {{"fields/add3"}, {{"index", "linear,tuned"}}}).cases;
  std::vector<planned_case> planned;
  planned.reserve(cases.size());
  for (const auto& c : cases) planned.push_back({&c, plan(c, example_cpu()), planned.size()});
  std::vector<std::string> groups;
  for (const auto& group : group_for_turns(
           planned, static_cast<int64_t>(layouts * planned[0].task.allocated_bytes()))) {
    auto& text = groups.emplace_back(group.apart ? "apart " : "");
    for (const auto* c : group.cases) text += std::to_string(c->place);
  }
  return groups;
}

TEST(Turns, WhatDoesNotFitTogetherHasOneCommonMember) {
  EXPECT_THAT(groups_within(10.5), ElementsAre("0123456789"));
  EXPECT_THAT(groups_within(6.5), ElementsAre("012345", "06789"));
  EXPECT_THAT(groups_within(2.5), ElementsAre("0123", "045", "067", "089"));
  EXPECT_THAT(groups_within(1.5),
              ElementsAre("01", "apart 23", "apart 45", "apart 67", "apart 89"));
}

TEST_F(Commands, TheVariantsOfAProblemTakeTurns) {
  static std::string launches;
  struct logged final : instance {
    char name;
    explicit logged(char letter) : name(letter) {}
    void retune(const tuning_values& /*values*/) override {}
    void reset() override {}
    std::optional<std::string> verify() override { return std::nullopt; }
    int64_t run() override {
      launches += name;
      return 1;
    }
  };
  auto all = fake_catalogue(starts);
  for (const char* method : {"a", "b"}) {
    auto& v = all.variants.emplace_back(fake_variant("pair"));
    v.method = method;
    v.make = [method](const problem&, const machine&) { return std::make_unique<logged>(*method); };
  }
  std::ostringstream ignored;
  ASSERT_EQ(main({"rafter", "run", "fake/pair", "--repetitions=4", "--benchmark_min_time=2x"}, all,
                 ignored, ignored),
            0);
  // A sample is one launch to warm the caches, and the two that were asked for.
  EXPECT_THAT(launches, ::testing::MatchesRegex("(aaabbb|bbbaaa){4}"));
}

TEST_F(Commands, GoogleBenchmarksFlagsWorkWithoutACommand) {
  ASSERT_EQ(call({"--benchmark_list_tests", "--benchmark_filter=good|huge"}), 0) << err;
  EXPECT_EQ(out, "fake/good/impl:plain/type:f64\nfake/huge/impl:plain/type:f64\n");
  EXPECT_EQ(call({"run", "fake/good", "fake/wrong", "--benchmark_format=console",
                  "--benchmark_repetitions=2", "--benchmark_out=" + folder / "r",
                  "--benchmark_context=pr=7,os=a b"}),
            1)
      << err;
  EXPECT_THAT(out, ::testing::AllOf(HasSubstr("roofline_efficiency"), HasSubstr("bytes_per_second"),
                                    HasSubstr("\nfake/good/impl:plain/type:f64_median "),
                                    HasSubstr("a wrong element")));
  const auto json = parse_json(folder.read("r"));
  EXPECT_STREQ(json["context"]["os"].GetString(), "a b");
  EXPECT_EQ(json["benchmarks"][0]["repetitions"].GetInt(), 2);
  ASSERT_EQ(call({"--benchmark_filter=-wrong|stop|huge|tunable", "--benchmark_format=csv",
                  "--benchmark_min_time=0.001s"}),
            0)
      << err;
  EXPECT_THAT(out, ::testing::StartsWith("name,iterations,real_time"));
  EXPECT_THAT(complaint({"--benchmark_perf_counters=CYCLES"}),
              HasSubstr("--benchmark_perf_counters"));
  EXPECT_THAT(complaint({"--benchmark_context=Date=now"}), HasSubstr("records itself"));
}

}  // namespace
}  // namespace rafter::testing
