#include <random>
#include <set>

#include "examples.hpp"
#include "rafter/benchmarks/select/selection.hpp"
#include "rafter/model/work.hpp"
#include "scratch.hpp"

namespace rafter::testing {
namespace {

class Spatter : public ::testing::Test {
 protected:
  sparse_pattern entry(const std::string& members) {
    return *read_patterns({folder.write("p.json", "[{" + members + "}]")}, warnings).front();
  }

  static std::vector<benchmark_case> cases_in(const std::string& path) {
    return select(builtin_cases(), {.pattern_files = {path}}).cases;
  }

  scratch folder;
  std::vector<std::string> warnings;
};

TEST_F(Spatter, PatternStringsAndDefaultsAreItsOwn) {
  using list = std::vector<int64_t>;
  const auto expect = [&](const std::string& members, const list& offsets, int64_t delta) {
    const auto p = entry(members);
    EXPECT_EQ(p.source.offsets, offsets) << members;
    EXPECT_EQ(p.source.delta, delta) << members;
    EXPECT_EQ(p.count, 1024);
    EXPECT_EQ(p.wrap, 1);
  };
  expect(R"("pattern": "UNIFORM:4:3")", {0, 3, 6, 9}, 8);
  expect(R"("pattern": "uniform:4:3:nr", "delta": 5)", {0, 3, 6, 9}, 12);
  expect(R"("pattern": "UNIFORM:4:3:2", "pattern-size": 3)", {0, 3, 6}, 2);
  expect(R"("pattern": "MS1:8:4:32")", {0, 1, 2, 3, 35, 36, 37, 38}, 8);
  expect(R"("pattern": "MS1:8:2,3:20,22")", {0, 1, 21, 43, 44, 45, 46, 47}, 8);
  expect(R"("pattern": "LAPLACIAN:2:1:100")", {0, 99, 100, 101, 200}, 1);
  expect(R"("Pattern": "5, 1,9", "delta": 0, "boundary": 4)", {1, 1, 1}, 0);
}

TEST_F(Spatter, KeysWithoutEffectAreNamed) {
  const auto p = entry(R"("kernel-name": "Scatter", "pattern": [2, 9], "count": 7)");
  EXPECT_EQ(p.kernel, "scatter");
  EXPECT_THAT(warnings, ElementsAre());
  // The name has a hash of all that decides the accesses.
  EXPECT_EQ(entry(R"("kernel": "Scatter", "pattern": [2, 9], "count": 7, "Runs": 3,
                     "atomic-writes": 1, "strong-scale": 1, "local-work-size": 64)")
                .name,
            p.name);
  entry(R"("kernel": "GS", "pattern-gather": [1], "pattern-scatter": [1], "delta": 4)");
  EXPECT_THAT(
      warnings,
      ElementsAre(
          HasSubstr("keys atomic-writes, local-work-size, runs and strong-scale have no effect"),
          HasSubstr("key delta has no effect")));
  const auto file =
      folder.write("r.json", R"([{"pattern": [0], "runs": 5}, {"pattern": [1], "runs": 5}])");
  EXPECT_THAT(select(builtin_cases(), {.pattern_files = {file}}).warnings,
              ElementsAre(HasSubstr("r.json': the key runs has no effect")));
}

TEST_F(Spatter, AFaultIsNamed) {
  for (const auto& [members, cause] :
       {std::pair{R"("pattern": "UNIFORM:8")", "UNIFORM:length:stride"},
        {R"("pattern": "UNIFORM:99999999999:1")", "the length"},
        {R"("pattern": "MS1:4:0:0")", "outside"},
        {R"("pattern": [])", "indices"},
        {R"("pattern": [-1])", "pattern"},
        {R"("pattern": [1], "count": null)", "is null"},
        {R"("pattern": [1], "cuont": 5)", "count"},
        {R"("pattern": [1], "kernel": "sum")", "multiscatter"},
        {R"("pattern": [1], "pattern-size": 2)", "exceeds"},
        {R"("pattern": [1], "count": 99999999999999)", "lower its count"},
        {R"("kernel": "GS", "pattern-gather": [1], "pattern-scatter": [1, 2])", "lengths"},
        {R"("kernel": "MultiGather", "pattern": [1], "pattern-gather": [1])", "past the end"}}) {
    const std::string text = members;
    EXPECT_THAT(refusal([&] { entry(text); }), HasSubstr(cause));
  }
  const auto huge =
      cases_in(folder.write("h.json", R"([{"pattern": [0], "delta": 1073741824, "count": 1025}])"));
  EXPECT_THAT(refusal([&] { plan(huge[0], example_cpu()); }), HasSubstr("needs 8.00 TiB"));
}

TEST_F(Spatter, CasesKeepTheFilesOrderAndCountAsItDoes) {
  const auto cases = cases_in(folder.write("My set.json", R"([
    {"kernel": "Scatter", "pattern": [0, 8], "delta": 0, "count": 100},
    {"pattern": [0, 1, 2, 3], "delta": 1, "count": 100},
    {"kernel": "GS", "pattern-gather": "UNIFORM:8:1", "pattern-scatter": "UNIFORM:8:8:NR", "count": 10},
    {"kernel": "MultiScatter", "pattern": "UNIFORM:8:1", "pattern-scatter": [7, 7, 0], "count": 10}])"));
  // Spatter's bytes, and those of the different elements.
  const std::vector<std::tuple<std::string, double, double>> expected{
      {"scatter/pattern:my_set-0-", 1600, 16},
      {"gather/pattern:my_set-1-", 3200, 824},
      {"gs/pattern:my_set-2-", 1280, 1280},
      {"multiscatter/pattern:my_set-3-", 240, 160}};
  ASSERT_EQ(cases.size(), expected.size());
  for (size_t i = 0; i < cases.size(); ++i) {
    const auto task = plan(cases[i], example_cpu());
    EXPECT_THAT(cases[i].name, HasSubstr(std::get<0>(expected[i])));
    EXPECT_EQ(count_work(task, example_cpu()).touched_bytes, std::get<1>(expected[i]));
    EXPECT_EQ(count_work(task, example_cpu()).useful_bytes, std::get<2>(expected[i]));
    EXPECT_TRUE(in_cache(task, example_cpu()));
  }
}

TEST_F(Spatter, ItsOwnFilesArePlanned) {
  if (sample_file("").empty()) GTEST_SKIP() << "RAFTER_SAMPLES_DIR is not set";
  // The bytes that Spatter prints for the last entry.
  for (const auto& [name, entries, bytes] : {std::tuple{"amg", 2, 186194816},
                                             {"cpu-stream", 5, 268435456},
                                             {"lulesh", 12, 9250560},
                                             {"pattern-size-test", 4, 1073741824}}) {
    const auto cases = cases_in(sample_file(std::string("spatter/") + name + ".json"));
    ASSERT_EQ(cases.size(), entries);
    EXPECT_EQ(count_work(plan(cases.back(), example_cpu()), example_cpu()).touched_bytes, bytes);
  }
}

TEST(SparsePattern, CountsWhatEnumeratingFinds) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 300; ++trial) {
    indexed_array array{.delta = static_cast<int64_t>(random() % 40)};
    for (auto j = random() % 9; j < 9; ++j)
      array.offsets.push_back(static_cast<int64_t>(random() % 200));
    const auto count = static_cast<int64_t>(1 + random() % 30);
    for (const int64_t group : {1, 4, 8}) {
      std::set<int64_t> seen;
      for (int64_t i = 0; i < count; ++i) {
        for (const int64_t offset : array.offsets) seen.insert((offset + array.delta * i) / group);
      }
      ASSERT_EQ(array.distinct(count, group), seen.size()) << trial;
    }
  }
}

}  // namespace
}  // namespace rafter::testing
