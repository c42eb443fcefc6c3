#include "rafter/benchmarks/measure/in_core.hpp"

#include "examples.hpp"

namespace rafter::testing {
namespace {

TEST(InCore, TheSmallGridsFitL2AndKeepTheLoop) {
  const machine m = example_cpu();
  int planned = 0;
  for (const auto& c : select(builtin_cases(), {{"stencil", "apps"}, {{"order", "all"}}}).cases) {
    SCOPED_TRACE(c.name);
    const problem task = plan(c, m);
    const auto small = plan_in_core(*c.source, task, m);
    if (!small) continue;
    ++planned;
    EXPECT_TRUE(task.traversal == &traversals::blocked || task.traversal == &traversals::columns);
    EXPECT_LE(small->thick.footprint_bytes() - small->thin.footprint_bytes(),
              m.private_cache().bytes);
    EXPECT_EQ(small->thick.grid()[0] % 16, task.grid()[0] % 16);
    EXPECT_EQ(small->thick.tuned(keys::stream), 0);
  }
  EXPECT_GT(planned, 10);
}

TEST(InCore, ScalesByThePointsThatAreComputed) {
  const machine m = example_cpu();
  const auto star7 = [&](const char* shape) {
    const auto c =
        select(builtin_cases(), {{"stencil/star7"}, {{"impl", "blocked"}, {"shape", shape}}})
            .cases[0];
    return plan_in_core(*c.source, plan(c, m), m);
  };
  const in_core_plan small = star7("512x512x512").value_or(in_core_plan{});
  ASSERT_EQ(small.thick.shape.size(), 3);
  const auto [nx, ny, nz] = small.thick.grid();
  EXPECT_DOUBLE_EQ(small.scale * nx * (ny - 2) * (nz - small.thin.grid()[2]), 512.0 * 510 * 510);
  EXPECT_FALSE(star7("32x32x32"));
}

}  // namespace
}  // namespace rafter::testing
