#include "rafter/benchmarks/host/sites.hpp"

#include "rafter/benchmarks/select/procurement.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "scratch.hpp"
#include "site_cpus.hpp"

namespace rafter::testing {
namespace {

using ::testing::ElementsAre;

class Sites : public ::testing::Test {
 protected:
  static void pretend(const char* topology) { setenv("HWLOC_SYNTHETIC", topology, 1); }
  ~Sites() override { unsetenv("HWLOC_SYNTHETIC"); }
};

TEST_F(Sites, ThreadsSpreadOverTwoSocketsAndTheirCaches) {
  pretend("pack:2 [numa(memory=8GB)] l3:2(size=16777216) core:4 pu:2");
  EXPECT_EQ(usable_cores(), 16);
  EXPECT_THAT(cpu_nodes(), ElementsAre(0, 1));
  EXPECT_THAT(cpus_at({.threads = 2}, 16), ElementsAre(0, 16));
  EXPECT_THAT(cpus_at({.threads = 4}, 16), ElementsAre(0, 8, 16, 24));
  EXPECT_THAT(cpus_at({.cpu_node = 1}, 16), ElementsAre(16, 18, 20, 22, 24, 26, 28, 30));
  EXPECT_THAT(cpus_at({.threads = 2, .cpu_node = 1}, 16), ElementsAre(16, 24));
  EXPECT_EQ(describe_site({.threads = 3}, 16).last_level_bytes(), 48 * MiB);
  EXPECT_THAT(refusal([] { cpus_at({.threads = 17, .cpu_node = 0}, 32); }),
              HasSubstr("has 16 CPUs"));
  EXPECT_THAT(refusal([] { cpus_at({.cpu_node = 2}, 16); }), HasSubstr("choose from 0, 1"));
  // The topology is not this machine's.
  EXPECT_THAT(refusal([] { describe_site({.memory_node = 1}, 16); }), HasSubstr("cannot be bound"));
  EXPECT_THAT(refusal([] { describe_site({.cpu_node = 1}, 16); }), HasSubstr("cannot be bound"));
}

TEST_F(Sites, EachSubNumaClusterHasItsOwnCores) {
  pretend("pack:2 group:2 [numa(memory=8GB)] core:3 pu:1");
  EXPECT_THAT(cpu_nodes(), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(cpus_at({.cpu_node = 2}, 12), ElementsAre(6, 7, 8));
  EXPECT_THAT(cpus_at({.threads = 4}, 12), ElementsAre(0, 3, 6, 9));
  const auto [entries, skipped] = procurement_suite(12);
  EXPECT_TRUE(skipped.empty());
  EXPECT_EQ(entries.back().axes.at("memory_node"), "all");
  EXPECT_EQ(entries[entries.size() - 3].axes.at("threads"), "1,2,3,4,6,7,8,9,10,12");
}

TEST_F(Sites, ANodeWithoutCoresIsOnlyMemory) {
  // HBM beside each socket's own memory, and then an expander for the whole machine.
  pretend("pack:2 [numa(memory=8GB)] [numa(memory=1GB)] core:2 pu:1");
  EXPECT_THAT(memory_nodes(), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(cpu_nodes(), ElementsAre(0, 2));
  EXPECT_THAT(refusal([] { cpus_at({.cpu_node = 1}, 4); }), HasSubstr("has no cores"));
  pretend("[numa(memory=64GB)] pack:2 [numa(memory=8GB)] core:2 pu:1");
  EXPECT_EQ(memory_nodes().size(), 3);
  EXPECT_EQ(cpu_nodes().size(), 2);
}

}  // namespace
}  // namespace rafter::testing
