// Files of format 1, as its first release wrote them. They must never be changed to suit a reader.
#include "rafter/benchmarks/core/result_file.hpp"
#include "rafter/benchmarks/core/tuning_file.hpp"
#include "rafter/benchmarks/regress/benchmark_file.hpp"
#include "scratch.hpp"

namespace rafter::testing {
namespace {

TEST(Format1, AResultFileOpensWhole) {
  const auto run = read_result(RAFTER_FORMAT1 "/result.json");
  ASSERT_EQ(run.cases.size(), 2);
  EXPECT_EQ(run.platforms[0].measured.bandwidth.back().level, "memory");
  EXPECT_EQ(run.platforms[0].facts.peak_bytes_per_second, 42e9);
  const auto& blocks = run.cases[0];
  EXPECT_EQ(blocks.axis_text("halo"), "4");
  EXPECT_EQ(blocks.repetitions.size(), 2);
  EXPECT_EQ(blocks.median().values.at("useful_bytes"), 2 * MiB);
  EXPECT_THAT(run.cases[1].shape, ElementsAre(360, 368));
  EXPECT_EQ(run.cases[1].tuned_from, "tuning.json");
  EXPECT_DOUBLE_EQ(read_runs(RAFTER_FORMAT1 "/result.json")[0].entries[0].seconds,
                   blocks.median().seconds);
}

TEST(Format1, ATuningFileOpensWhole) {
  const auto searches = read_tuning(RAFTER_FORMAT1 "/tuning.json");
  ASSERT_EQ(searches.size(), 1);
  EXPECT_EQ(searches[0].name, "stencil/star5/impl:blocked/order:left/type:f64/size:1MiB");
  EXPECT_EQ(searches[0].trials.size(), 2);
  EXPECT_TRUE(searches[0].trials[0].verified);
  EXPECT_EQ(searches[0].winner.value_or(tuning_winner{}).configuration.size(), 3);
}

}  // namespace
}  // namespace rafter::testing
