// From made-up launches and accesses, so that no time is measured.
#include "rafter/benchmarks/profile/observations.hpp"

#include <gtest/gtest.h>

#include <memory>
#include <random>

#include "rafter/benchmarks/profile/preload/access_pattern.hpp"
#include "rafter/benchmarks/profile/preload/launch_history.hpp"
#include "rafter/benchmarks/profile/profile_result.hpp"

namespace rafter::testing {
namespace {

/// Samples a label's launches whenever the tool would find the next one unseen.
double estimated_over_true_bytes(const std::vector<double>& sizes, unsigned seed) {
  std::minstd_rand random(seed);
  std::lognormal_distribution noise(0.0, 0.15);
  const auto k = std::make_unique<tool::kernel_record>();
  tool::launch_history history;
  std::vector<page_sample> samples;
  double total = 0;
  for (const double bytes : sizes) {
    const double seconds = 2e-6 + bytes / 2e10 * noise(random);
    if (history.unseen_share() > 0.03) {
      samples.push_back({{0, 1, k->calls, seconds}, {{{"a", 1}, bytes, false, false, 1e9}}});
      history.sampled(seconds, bytes);
    }
    history.add(seconds);
    k->launches.add(k->calls++, seconds);
    total += bytes;
  }
  EXPECT_LT(samples.size(), 25);
  return estimate_totals(*k, samples, {}, 1).page_bytes / total;
}

TEST(ProfileEstimate, SizesThatGrowShrinkOrCycleGiveTheMeanOfAllLaunches) {
  for (unsigned seed = 1; seed <= 20; ++seed) {
    std::vector<double> growing(300, 4e6);
    std::fill(growing.begin() + 10L * seed, growing.end(), 64e6);
    std::vector<double> cycling(500);
    for (size_t i = 0; i < cycling.size(); ++i) cycling[i] = 64e6 / std::pow(8, i % (2 + seed % 4));
    EXPECT_NEAR(estimated_over_true_bytes(growing, seed), 1, 0.05) << seed;
    EXPECT_NEAR(estimated_over_true_bytes({growing.rbegin(), growing.rend()}, seed), 1, 0.05)
        << seed;
    EXPECT_NEAR(estimated_over_true_bytes(cycling, seed), 1, 0.05) << seed;
  }
}

tool::view_use use_of_reads(const std::vector<uintptr_t>& offsets) {
  constexpr uintptr_t start = 1 << 30;
  std::vector<tool::windows::access> accesses;
  accesses.reserve(offsets.size());
  for (const auto offset : offsets)
    accesses.push_back({start + offset, static_cast<uint32_t>(accesses.size()), 1, 8, false, 8});
  return tool::summarize({accesses, {}, false}, {{start, {"a", 1 << 30}}}, 1).views.at(0).use;
}

TEST(ProfileEstimate, AStencilInPlaceReadsAndWritesAllThatItTouches) {
  constexpr uintptr_t start = 1 << 30, row = 8 * 1024UL;
  for (const uintptr_t points : {1500, 4000, 9000}) {
    std::vector<tool::windows::access> accesses;
    accesses.reserve(3 * points);
    for (uintptr_t i = 0; i < 3 * points; ++i) {
      const uintptr_t offset = std::array<uintptr_t, 3>{0, 2 * row, row}[i % 3] + i / 3 * 8;
      accesses.push_back({start + offset, static_cast<uint32_t>(i), static_cast<uint16_t>(i % 3), 8,
                          i % 3 == 2, 8});
    }
    const auto bytes =
        tool::summarize({accesses, {}, true}, {{start, {"a", 1 << 30}}}, 1).views.at(0).use.bytes;
    EXPECT_NEAR(bytes.read / bytes.touched, 1, 0.01) << points;
    EXPECT_NEAR(bytes.written / bytes.touched, 1, 0.01) << points;
  }
}

TEST(ProfileEstimate, AnyRecordAndAnyRowGiveTheirStrideAndDensity) {
  std::minstd_rand random(7);  // NOLINT(cert-msc51-cpp)
  for (int round = 0; round < 12; ++round) {
    const uintptr_t fields = 4 + random() % 28;
    const uintptr_t used = 1 + random() % (fields / 2);
    const uintptr_t rows = 100 + random() % 200;
    const uintptr_t row_bytes = 8 * (200 + random() % 2000);
    std::vector<uintptr_t> records;
    std::vector<uintptr_t> columns;
    std::vector<uintptr_t> anywhere;
    for (uintptr_t i = 0; i < 4000; ++i) {
      records.push_back(8 * (i / used * fields + i % used));
      columns.push_back(i % rows * row_bytes + i / rows * 8);
      anywhere.push_back(8 * (random() % 1'000'000));
    }
    EXPECT_EQ(use_of_reads(records).stride, 8 * fields) << used << " of " << fields;
    EXPECT_NEAR(use_of_reads(records).density, 1.0 * used / fields, 0.01);
    EXPECT_EQ(use_of_reads(columns).stride, row_bytes);
    EXPECT_EQ(use_of_reads(columns).density, 1);
    EXPECT_TRUE(use_of_reads(anywhere).scattered);
  }
}

std::string causes_of(double seconds, double efficiency, const tool::operation_counts& work) {
  const case_result c{.batch = 1000,
                      .repetitions = {{seconds, {{"roofline_efficiency", efficiency}}}}};
  kernel_totals all{.calls = 1000, .read_bytes = 1e9, .work = work};
  all.views["a"] = {1e9, 0, 1e9, 1e9, "contiguous", 8};
  std::string text;
  for (const auto& finding : find_causes(c, all, 2)) text += finding.kind + ": " + finding.text;
  return text;
}

TEST(ProfileEstimate, ScalarAndLaunchBoundNeedEvidence) {
  const tool::operation_counts dividing{
      .instructions = 2e9, .flops = 2e8, .integer_divisions = 1e8};
  EXPECT_TRUE(causes_of(1e-3, 0.1, dividing).starts_with("scalar: It runs along 'a'"));
  EXPECT_NE(causes_of(1e-3, 0.1, dividing).find("divides integers"), std::string::npos);
  EXPECT_EQ(causes_of(1e-3, 0.8, dividing), "");
  EXPECT_EQ(causes_of(1e-3, 0.1, {.instructions = 2e9, .flops = 2e8, .vector_flops = 2e8}), "");
  EXPECT_NE(
      causes_of(1e-3, 0.1,
                {.instructions = 2e8, .flops = 2e8, .vector_flops = 2e8, .gathered_bytes = 1e9})
          .find("one element at a time"),
      std::string::npos);
  EXPECT_TRUE(causes_of(3e-6, 0.01, {.instructions = 1e6}).starts_with("launch_bound"));
  EXPECT_EQ(causes_of(30e-6, 0.01, {.instructions = 2e8}), "");
}

TEST(ProfileEstimate, TheLowerRoofGivesTheSaving) {
  run_result measured{
      .platforms = {{.measured = {{{.level = "memory", .bytes_per_second = 10e9}}, 200e9, 100e9}}}};
  measured.platforms[0].facts.caches.emplace_back();
  rank_totals rank{.seconds = 2};
  rank.kernels["dense"] = {1, 1, 1e9, 0, 0, {}, {.flops = 40e9, .f32_flops = 20e9}};
  rank.kernels["light"] = {1, 1, 4e9, 1e9, 0, {}, {.flops = 1e9}};
  const auto cases = profile_result(measured, {{rank}}, "solver", {}).cases;
  EXPECT_EQ(cases.at(0).bound, "compute");
  EXPECT_NEAR(cases.at(0).median().values.at("saving_seconds"), 1 - 0.1 - 0.2, 1e-9);
  EXPECT_EQ(cases.at(1).bound, "memory");
  EXPECT_NEAR(cases.at(1).median().values.at("saving_seconds"), 0.5, 1e-9);
}

}  // namespace
}  // namespace rafter::testing
