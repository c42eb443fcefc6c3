#include "rafter/model/hong_kim.hpp"

#include <cmath>
#include <random>

#include "examples.hpp"
#include "rafter/benchmarks/core/machine_file.hpp"
#include "rafter/model/occupancy.hpp"
#include "scratch.hpp"

namespace rafter::testing {
namespace {

hong_kim_gpu gpu_with(double gigahertz, double gigabytes, double units, double latency,
                      double coalesced, double uncoalesced) {
  return hong_kim_gpu({"gpu",
                       "",
                       {{"clock_GHz", {gigahertz}},
                        {"peak_GBps", {gigabytes}},
                        {"multiprocessors", {units}},
                        {"warp_size", {32}},
                        {"issue_cycles", {4}},
                        {"memory_latency", {latency}},
                        {"departure_delay_coalesced", {coalesced}},
                        {"departure_delay_uncoalesced", {uncoalesced}}}});
}

TEST(HongKim, GivesTheReferenceCasesInBothVariants) {
  const auto paper = gpu_with(1, 80, 16, 420, 4, 10);
  const auto v100 = gpu_with(1.53, 900, 80, 500, 2, 8);
  struct example {
    hong_kim_gpu gpu;
    hong_kim_kernel kernel;
    double mwp, cwp, classic, corrected;
  };
  const std::vector<example> examples{
      {paper, {128, 80, 5, 27, 0, 6, 6, 32, 128}, 2.28125, 20.0, 50728.1875, 50728.1875},
      {v100, {128, 160, 5, 27, 0, 6, 6, 32, 128}, 2.921875, 20.0, 18208.9125, 18208.9125},
      {v100, {256, 160, 5, 27, 0, 6, 6, 32, 128}, 2.921875, 35.0, 30496.9125, 30496.9125},
      {paper, {128, 80, 1, 27, 6, 0, 6, 32, 128}, 4.0, 4.0, 13950.0, 13950.0},
      {paper, {128, 80, 5, 27, 6, 0, 6, 32, 128}, 16.40625, 20.0, 5259.6875, 3770.9375},
      {paper, {128, 80, 5, 200, 6, 0, 6, 32, 128}, 16.40625, 4.058252, 18748.75, 17260.0},
      {paper, {128, 80, 5, 27, 4, 2, 6, 32, 128}, 4.786585, 20.0, 25623.3049, 23043.3049},
      {paper, {128, 80, 5, 624, 6, 0, 0, 32, 128}, 16.40625, 2.0, 50820.0, 50820.0},
      {paper, {128, 80, 5, 625, 6, 0, 0, 32, 128}, 16.40625, 1.998415, 9552.8958, 50900.0}};
  for (const auto& e : examples) {
    const auto terms = hong_kim(e.gpu, e.kernel, false);
    EXPECT_NEAR(terms.mwp, e.mwp, 1e-6);
    EXPECT_NEAR(terms.cwp, e.cwp, 1e-6);
    EXPECT_NEAR(terms.total_cycles, e.corrected, 1e-3);
    EXPECT_NEAR(hong_kim(e.gpu, e.kernel, true).total_cycles, e.classic, 1e-3);
  }
  EXPECT_EQ(hong_kim(paper, examples[0].kernel, false).bound, "memory");
  EXPECT_EQ(hong_kim(paper, examples[3].kernel, false).bound, "latency");
  EXPECT_EQ(hong_kim(paper, examples[8].kernel, false).bound, "compute");
}

TEST(HongKim, AKernelWithoutAccessesOnlyIssuesInstructions) {
  const auto terms = hong_kim(gpu_with(1, 80, 16, 420, 4, 10), {128, 80, 5, 100}, true);
  EXPECT_EQ(terms.total_cycles, 4 * 100 * 20);
  EXPECT_EQ(terms.bound, "compute");
}

TEST(HongKim, AnyTimeIsFiniteAndPositive) {
  std::mt19937 random(5);
  const auto any = [&](double low, double high) {
    return low * std::pow(high / low, random() / 4294967296.0);
  };
  for (int i = 0; i < 20'000; ++i) {
    const auto gpu = gpu_with(any(1e-3, 100), any(1e-3, 1e7), any(1, 1e5), any(1e-3, 1e7),
                              any(1e-3, 1e6), any(1e-3, 1e6));
    const auto count = [&] { return random() % 3 == 0 ? 0 : any(1e-6, 1e15); };
    const hong_kim_kernel kernel{any(1, 16384),   any(1, 1e15), std::floor(any(1, 16384)),
                                 any(1e-6, 1e15), count(),      count(),
                                 count(),         any(1, 1e6),  any(1e-3, 1e9)};
    const double seconds = hong_kim(gpu, kernel, i % 2 == 0).seconds;
    ASSERT_TRUE(std::isfinite(seconds) && seconds > 0) << i;
  }
}

// The expected values follow the rules of NVIDIA's occupancy calculator.
TEST(Occupancy, TakesTheTightestResource) {
  const auto a100 = read_machine("A100 80GB");
  EXPECT_EQ(resident_blocks(a100, {256, 32}).fraction, 1);
  EXPECT_EQ(resident_blocks(a100, {256, 33}).blocks(), 6);
  EXPECT_EQ(resident_blocks(a100, {96, 168}).blocks(), 4);
  EXPECT_EQ(resident_blocks(a100, {32}).fraction, 0.5);
  EXPECT_EQ(resident_blocks(a100, {128, 0, 41 * 1024}).blocks(), 3);
  EXPECT_THAT(refusal([&] { resident_blocks(a100, {1024, 72}); }), HasSubstr("more registers"));
  EXPECT_THAT(refusal([&] { resident_blocks(a100, {2048}); }), HasSubstr("more threads"));
}

TEST(WarpWork, CoalescingFollowsTheLayout) {
  const auto a100 = read_machine("a100-80gb");
  const auto add3 = [&](const char* layout, const char* fields) {
    return warp_work(
        planned(
            "fields/add3",
            {{"layout", layout}, {"index", "linear"}, {"fields", fields}, {"shape", "64x4x4x5400"}},
            a100.facts()),
        "linear", a100);
  };
  EXPECT_EQ(add3("field_last", "8").coalesced_accesses, 4);
  EXPECT_EQ(add3("field_last", "8").bytes_per_warp, 128);
  // 32 threads, 32 bytes apart, span 8 segments; only the output is coalesced.
  EXPECT_EQ(add3("field_first", "8").uncoalesced_accesses, 3);
  EXPECT_EQ(add3("field_first", "8").transactions, 8);
  EXPECT_EQ(add3("field_first", "8").bytes_per_warp, (8 + 1) * 128 / 4);
}

}  // namespace
}  // namespace rafter::testing
