#include "cli/commands.hpp"
#include "rafter/benchmarks/core/result_file.hpp"

namespace rafter::testing {
namespace {

class Signals : public Commands {
 protected:
  /// One problem, with a variant for each of these fake instances. A sample is two launches.
  run_result stopped_run(const std::vector<const char*>& kinds, const char* launches = "1x") {
    auto all = fake_catalogue(starts);
    for (const char* kind : kinds) {
      auto& v = all.variants.emplace_back(fake_variant(kind));
      v.outline.kernel.name = "group";
      v.method = kind;
    }
    std::ostringstream text;
    EXPECT_EQ(main({"rafter", "run", "fake/group", std::string("--benchmark_min_time=") + launches,
                    "--out", folder / "r.json"},
                   all, text, text),
              128 + SIGTERM);
    out = text.str();
    return read_result(folder / "r.json");
  }
};

TEST_F(Signals, TheFinishedRoundsOfAGroupAreKept) {
  const auto run = stopped_run({"first", "late", "last"});
  EXPECT_TRUE(run.partial);
  ASSERT_EQ(run.cases.size(), 3);
  for (const auto& c : run.cases) {
    EXPECT_EQ(c.repetitions.size(), 3);
    EXPECT_THAT(c.labels, ::testing::Contains("partial"));
  }
}

TEST_F(Signals, AVerificationThatWasCutShortIsNeitherAFailureNorTimed) {
  const auto run = stopped_run({"first", "wrong", "cut", "last"});
  ASSERT_EQ(run.cases.size(), 2);
  EXPECT_EQ(run.cases[0].axis_text("impl"), "first");
  EXPECT_EQ(run.cases[0].repetitions.size(), 1);
  EXPECT_EQ(run.cases[1].error, "a wrong element");
}

TEST_F(Signals, ALongBatchEndsAtOnceAndGivesNoSample) {
  EXPECT_THAT(stopped_run({"late"}, "1000000x").cases, ::testing::IsEmpty());
}

}  // namespace
}  // namespace rafter::testing
