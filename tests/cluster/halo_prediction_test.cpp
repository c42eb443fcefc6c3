#include "rafter/benchmarks/cluster/halo_prediction.hpp"

#include "examples.hpp"
#include "rafter/benchmarks/core/halo_cases.hpp"
#include "scratch.hpp"

namespace rafter::testing {
namespace {

TEST(HaloPrediction, ScalesTheMeasuredTimesAndAddsTheMessages) {
  case_result c{"halo/star7",   "halo", "star7", 0, {{"fields", int64_t{2}}, {"halo", int64_t{1}}},
                {100, 100, 100}};
  c.repetitions = {{1, {{metric::sweep_seconds, 1e-3}}}};
  for (const auto& names : face_metrics)
    c.repetitions[0].values.insert({{names[0], 3e-5}, {names[1], 1}, {names[2], 2e-5}});
  const run_result run{.platforms = {{"openmp", "", example_cpu()}}, .cases = {c}};
  // Four pairs share 40 GB/s, which is less than one alone has. A small message costs 1 us.
  network_result network{"", 8, 4, 2, 400e9, {{10'000, 20e9, {40e9}}, {MiB, 20e9, {40e9}}}};
  EXPECT_THAT(refusal([&] { predict_steps(run, network, {1000}, {}); }), HasSubstr("no latency"));
  network.latency = 2e-6;

  const auto steps = predict_steps(run, network, {1000}, {400, 100, 100});
  ASSERT_EQ(steps.size(), 2);
  // Six faces of 160 kB take 16 us each.
  EXPECT_NEAR(steps[0].messages, 98e-6, 1e-12);
  EXPECT_NEAR(steps[0].share(), 248.0 / 1248, 1e-9);
  EXPECT_NEAR(steps[0].share_with_overlap(), 150.0 / 1150, 1e-9);
  // A part of 40 x 10 x 10 has 0.4% of the points, and 3% of the faces.
  EXPECT_NEAR(steps[1].share(), (4.5 + 8) / (4 + 4.5 + 8), 1e-9);
  const auto text = halo_output(steps, network).table;
  EXPECT_TRUE(text.starts_with("PREDICTED"));
  EXPECT_EQ(too_wide(text), "");
}

}  // namespace
}  // namespace rafter::testing
