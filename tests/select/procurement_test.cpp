#include "rafter/benchmarks/select/procurement.hpp"

#include <set>

#include "examples.hpp"
#include "rafter/benchmarks/core/result_file.hpp"
#include "rafter/benchmarks/results/sections.hpp"
#include "scratch.hpp"

namespace rafter::testing {
namespace {

using ::testing::AllOf;

TEST(Procurement, KeepsStreamsRuleOrSaysThatItCannot) {
  const auto [cases, notes, warnings] = select(builtin_cases(), {.procurement = true});
  machine small = example_cpu();
  small.memory_bytes = 400 * MiB;
  std::set<std::string> families;
  for (const auto& c : cases) {
    families.insert(c.source->family);
    const auto task = plan(c, example_cpu());
    EXPECT_FALSE(is_scaled_down(c, task, example_cpu())) << c.name;
    if (c.source->family != "stream") continue;
    EXPECT_GE(8 * task.points(), 128 * MiB) << c.name;
    if (task.kernel.name != "triad") continue;
    EXPECT_TRUE(is_scaled_down(c, plan(c, small), small));
  }
  EXPECT_THAT(families, ::testing::IsSupersetOf({"stream", "apps", "sparse", "latency"}));
  EXPECT_FALSE(notes.empty());
}

case_result probe(const std::string& family, const std::string& kernel,
                  const std::vector<axis>& axes, double seconds, double bytes,
                  double roof = 100e9) {
  case_result c{family + "/" + kernel, family, kernel, 0, axes, {1}};
  for (const auto& a : axes) c.name += "/" + a.name + ":" + a.text();
  c.repetitions = {{seconds, {{"items_per_second", 1 / seconds}, {"roof_bytes_per_second", roof}}}};
  if (bytes > 0)
    c.repetitions[0].values.insert(
        {{"useful_bytes", bytes}, {"bytes_per_second", bytes / seconds}});
  if (family == "stream")
    c.repetitions[0].values.insert(
        {{"moved_bytes", bytes}, {"flops", 0}, {"roofline_efficiency", 1}});
  return c;
}

/// Through a file, which must keep all that the summary needs.
std::string summary_of(const std::vector<case_result>& cases) {
  const run_result run{.platforms = {{"cuda", "", example_gpu(), "", {{{"memory", "", 2000e9}}}},
                                     {"openmp", "", example_cpu(), "", {{{"memory", "", 100e9}}}}},
                       .cases = cases};
  return machine_summary(parse_result({"run", to_json(run)}), 0);
}

TEST(MachineSummary, FindsTheThreadsThatSaturateMemory) {
  std::vector<case_result> cases;
  for (const auto& [threads, rate] :
       {std::pair<int64_t, double>{16, 97}, {1, 20}, {4, 89}, {8, 100}, {6, 91}})
    cases.push_back(
        probe("stream", "triad", {{"type", "f64"}, {"threads", threads}}, 1, rate * 1e9));
  EXPECT_THAT(
      summary_of(cases),
      HasSubstr(
          "It takes 6 threads to reach 90% of the best, which is 100 GB/s with 8 threads.\n"));
}

TEST(MachineSummary, SetsCoresAgainstMemory) {
  std::vector<case_result> cases;
  for (const int64_t cores : {0, 2}) {
    for (const int64_t memory : {0, 2, 10})
      cases.push_back(probe("latency", "chase", {{"cpu_node", cores}, {"memory_node", memory}},
                            1e-9 * (100 + 10 * cores + memory), 0));
  }
  EXPECT_THAT(summary_of(cases), AllOf(HasSubstr("latency/chase, in ns"),
                                       ::testing::ContainsRegex("memory 0 +memory 2 +memory 10"),
                                       ::testing::ContainsRegex("node 2 +120 +122 +130")));
}

TEST(MachineSummary, ClaimsTheLastLevelCacheOnlyIfItsLoadsAreFast) {
  const auto text_of = [](const std::vector<std::pair<int64_t, double>>& nanoseconds) {
    run_result run{.platforms = {{"openmp", "", example_cpu()}}};
    for (const auto& [bytes, time] : nanoseconds)
      run.cases.emplace_back(probe("latency", "chase", {{"size", bytes}}, time * 1e-9, 0)).shape = {
          bytes / 64, 64};
    return machine_summary(run, 0);
  };
  EXPECT_THAT(text_of({{16 * KiB, 1}, {8 * MiB, 12}, {128 * MiB, 125}}),
              HasSubstr("takes 1.00 ns from L1, 12.0 ns from L3 and 125 ns from memory."));
  EXPECT_THAT(text_of({{16 * KiB, 1}, {8 * MiB, 119}, {128 * MiB, 125}}),
              HasSubstr("takes 1.00 ns from L1 and 125 ns from memory."));
  EXPECT_THAT(text_of({{16 * KiB, 1}, {8 * MiB, 119}, {GiB, 260}}),
              ::testing::Not(HasSubstr("L3")));
  EXPECT_THAT(text_of({{16 * KiB, 1}, {16 * MiB, 119}}),
              HasSubstr("takes 1.00 ns from L1 and 119 ns in 16"));
}

TEST(MachineSummary, CountsTheCallsThatRepayATransfer) {
  // A round trip takes 1/25 + 1/20 ns a byte, and each call saves 1/100 - 1/2000.
  const std::vector<axis> pinned{{"host_memory", "pinned"}};
  EXPECT_THAT(summary_of({probe("transfer", "to_device", pinned, 1, 25e9, 2000e9),
                          probe("transfer", "to_host", pinned, 1, 20e9, 2000e9)}),
              AllOf(HasSubstr("as long as 180 passes"), HasSubstr(" 10 calls")));
}

}  // namespace
}  // namespace rafter::testing
