#include <random>
#include <set>

#include "examples.hpp"
#include "rafter/benchmarks/tune/space_file.hpp"
#include "rafter/model/space/expression.hpp"
#include "rafter/model/tuning.hpp"
#include "rafter/model/tuning_space.hpp"
#include "scratch.hpp"

namespace rafter::testing {
namespace {

std::string spelt(const search_space& space, size_t configuration) {
  std::string text;
  for (size_t p = 0; p < space.parameters().size(); ++p)
    text += space.parameters()[p].values[space.choice(configuration, p)].text() + ' ';
  return text;
}

space_definition space_of(int parameters, const std::string& values,
                          const std::vector<std::string>& conditions) {
  space_definition space{{}, conditions, {}};
  for (int p = 0; p < parameters; ++p)
    space.parameters.push_back({std::string(1, static_cast<char>('a' + p)), values_of(values)});
  return space;
}

TEST(SearchSpace, TheBuiltInOnesHaveThePublishedSizes) {
  EXPECT_EQ(search_space(read_space("dedispersion")).size(), 11'130);
  EXPECT_EQ(search_space(read_space("microhh")).size(), 138'600);
  const search_space hotspot(read_space("hotspot"));
  EXPECT_EQ(hotspot.cartesian(), 22'200'000);
  ASSERT_EQ(hotspot.size(), 349'853);
  EXPECT_EQ(spelt(hotspot, 0), "1 32 1 1 1 10 1 0 0 ");
  EXPECT_EQ(spelt(hotspot, 349'852), "1024 1 1 3 1 10 1 0 2 ");
}

TEST(SearchSpace, RealFilesLoadUnchanged) {
  if (sample_file("").empty()) GTEST_SKIP() << "RAFTER_SAMPLES_DIR is not set";
  for (const auto& [name, valid] : {std::pair{"convolution_milo", 4362},
                                    {"dedispersion_milo", 11'130},
                                    {"gemm_milo", 116'928},
                                    {"metatuning_diff_evo", 90},
                                    {"hotspot_paper", 349'853}})
    EXPECT_EQ(search_space(read_space(sample_file("t1/") + name + ".json")).size(), valid) << name;
}

/// Every configuration in turn, with the conditions in order. Throws where Python would.
std::string by_brute_force(const space_definition& space) {
  std::vector<python::expression> conditions;
  conditions.reserve(space.conditions.size());
  for (const auto& text : space.conditions)
    conditions.push_back(python::parse(text, {"a", "b", "c"}));
  std::string all;
  for (const auto& a : space.parameters[0].values) {
    for (const auto& b : space.parameters[1].values) {
      for (const auto& c : space.parameters[2].values) {
        python::list values{a, b, c};
        python::allowance effort;
        if (std::all_of(conditions.begin(), conditions.end(),
                        [&](const auto& e) { return e.evaluate(values, effort).truth(); }))
          all += a.text() + ' ' + b.text() + ' ' + c.text() + ' ';
      }
    }
  }
  return all;
}

TEST(SearchSpace, AgreesWithBruteForceOnRandomSpaces) {
  std::mt19937 random(7);
  const auto pick = [&](const std::vector<std::string>& from) {
    return from[random() % from.size()];
  };
  const std::function<std::string(int)> term = [&](int depth) {
    if (depth == 0 || random() % 4 == 0)
      return pick({"a", "b", "c", "a", "b", "c", "2", "-3", "0", "1.5", "min(a, c)", "(not b)"});
    auto text = "(" + term(depth - 1);
    text += pick({"+", "-", "*", "%", "//", "/", "<", "<= b <", "!=", "==", " and ", " or "});
    return text + term(depth - 1) + ")";
  };
  int errors = 0;
  int solved = 0;
  for (int i = 0; i < 1500; ++i) {
    auto space = space_of(3, "[1]", {});
    for (auto& p : space.parameters)
      p.values = values_of(
          pick({"[1, 2, 3]", "[4, 0, -2, 7]", "[0.5, 2]", "[False, True]", "[3, 2**62]"}));
    for (auto n = 1 + random() % 3; n > 0; --n) space.conditions.push_back(term(2));
    std::string expected;
    std::string found;
    const bool raises = refusal([&] { expected = by_brute_force(space); }) != "(accepted)";
    const auto message = refusal([&] {
      const search_space s(space);
      for (size_t c = 0; c < s.size(); ++c) found += spelt(s, c);
    });
    SCOPED_TRACE(::testing::PrintToString(space.conditions));
    ASSERT_EQ(found, expected);
    ASSERT_EQ(message.starts_with("condition"), raises) << message;
    errors += raises ? 1 : 0;
    solved += expected.empty() ? 0 : 1;
  }
  EXPECT_GT(errors, 100);
  EXPECT_GT(solved, 400);
}

TEST(SearchSpace, PrunesWhatCouldNeverBeListed) {
  std::vector<std::string> rising;
  for (char p = 'a'; p < 'z'; ++p)
    rising.push_back(std::string{p, '+', '1', '=', '=', static_cast<char>(p + 1)});
  const search_space space(space_of(26, "range(30)", rising));
  ASSERT_EQ(space.size(), 5);
  EXPECT_EQ(space.choice(4, 25), 29);
}

TEST(SearchSpace, ABadOneNamesItsCause) {
  const auto cause = [](const space_definition& space) {
    return refusal([&] { search_space{space}; });
  };
  EXPECT_THAT(cause(space_of(2, "range(9)", {"a < b", "a + b > 15", "a > 1"})),
              HasSubstr("after condition 2, 'a + b > 15'"));
  EXPECT_THAT(cause(space_of(2, "range(9)", {"a > 1", "a <> b"})),
              HasSubstr("condition 2, 'a <> b': column 4"));
  EXPECT_THAT(cause(space_of(2, "range(9)", {"b % a", "a != 0"})),
              HasSubstr("division by zero, at a = 0, b = 0"));
  EXPECT_THAT(cause(space_of(4, "range(1000)", {"d < 0"})), HasSubstr("after condition 1"));
  EXPECT_EQ(cause(space_of(2, "range(9)", {"a != 0", "b % a"})), "(accepted)");
  EXPECT_THAT(cause(space_of(20, "range(9)", {})), HasSubstr("more than 20000000"));
  EXPECT_THAT(cause({{{"a", values_of("1")}, {"a", values_of("2")}}, {}, {}}),
              HasSubstr("'a' is repeated"));
}

TEST(TuningSpace, HoldsTheDefaultAndOnlyWhatTheMachineCanRun) {
  for (const auto& m : {example_cpu(), example_gpu()}) {
    for (const auto& c :
         select(builtin_cases(), {{"stream/dot", "fields/add3", "blocked/r1w1", "stencil"},
                                  {{"size", "4kB,64MiB"}},
                                  {},
                                  ""})
             .cases) {
      const auto task = plan(c, m);
      if (!task.traversal->tunable()) continue;
      const auto all = candidates(search_space(tuning_space(task, m, {}, {})));
      EXPECT_GT(all.size(), 1) << c.name;
      EXPECT_EQ(std::count(all.begin(), all.end(), task.tuning), 1) << c.name;
      for (const auto& values : all) ASSERT_EQ(tune(task, m, values), values);
    }
  }
  // Blocks beyond the grid would all launch alike.
  const auto small = planned("stencil/star7", {{"impl", "blocked"}, {"shape", "40x8x40"}});
  const auto all = tuning_space(small, example_cpu(), {}, {}).parameters;
  const auto rows = std::ranges::find(all, "block_y", &space_parameter::name);
  EXPECT_EQ(python::value::of(rows->values).text(), "[8]");
}

}  // namespace
}  // namespace rafter::testing
