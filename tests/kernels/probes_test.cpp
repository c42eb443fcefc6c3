#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

#include "engine/fixture.hpp"
#include "rafter/benchmarks/kernels/latency.hpp"
#include "rafter/benchmarks/kernels/sparse.hpp"
#include "rafter/benchmarks/kernels/transfer.hpp"

namespace rafter::testing {
namespace {

sparse_pattern random_pattern(std::string_view kernel, std::mt19937& random) {
  auto p = strided_pattern(kernel, 1, static_cast<int64_t>(1 + random() % 700));
  const size_t length = std::array{1, 4, 7, 8, 16, 21, 300}[random() % 7];
  p.wrap = std::array{1, 1, 3, 500}[random() % 4];
  for (auto* array : {&p.source, &p.target}) {
    if (array->dense()) continue;
    array->delta = static_cast<int64_t>(random() % 3 * (random() % 40));
    array->offsets.resize(length);
    for (auto& offset : array->offsets) offset = static_cast<int64_t>(random() % 400);
    array->picks.resize(array->picks.empty() ? 0 : 1 + random() % 17);
    for (auto& pick : array->picks) pick = static_cast<int64_t>(random() % length);
  }
  return p;
}

TEST(Sparse, RandomPatternsVerifyAndAWrongIndexDoesNot) {
  catalogue as_gpu;
  sparse::add_all<target<host_target::space, true>>(as_gpu);
  std::mt19937 random(4);
  int checked = 0;
  for (const auto* from : {&builtin(), static_cast<const catalogue*>(&as_gpu)}) {
    for (const auto& v : from->variants) {
      for (int trial = 0; trial < 8 && v.family == "sparse"; ++trial, ++checked) {
        const auto pattern =
            std::make_shared<sparse_pattern>(random_pattern(v.outline.kernel.name, random));
        const auto data = v.make({.tuning = {{"prefetch", trial * 512}}, .pattern = pattern},
                                 from == &as_gpu ? host_as_gpu() : facts_of(v.backend));
        ASSERT_EQ(data->verify().value_or(""), "") << v.outline.kernel.name << ' ' << trial;
        // The instance has its own copy of the indices.
        auto& array = pattern->source.dense() ? pattern->target : pattern->source;
        if (array.offset(0) == 0 || array.length() < 4 || pattern->kernel == "gs") continue;
        std::ranges::fill(array.offsets, 0);
        EXPECT_TRUE(data->verify()) << v.outline.kernel.name << ' ' << trial;
      }
    }
  }
  EXPECT_GE(checked, 80);
}

TEST(Sparse, ALargeTargetIsVerifiedInPiecesToItsEnd) {
  const auto& all = builtin().variants;
  const auto& v = *std::ranges::find_if(
      all, [](const variant& one) { return one.outline.kernel.name == "scatter"; });
  // It spans a little over 2^22 elements, and its last index lies only past them.
  const auto pattern = std::make_shared<sparse_pattern>(strided_pattern("scatter", 1, 100));
  pattern->target.offsets.back() = (1 << 22) + 3;
  const auto data = v.make({.pattern = pattern}, facts_of(v.backend));
  EXPECT_EQ(data->verify(), std::nullopt);
  --pattern->target.offsets.back();
  EXPECT_TRUE(data->verify());
}

TEST(Latency, TheCycleVisitsEveryNodeWithoutARegularStride) {
  for (const std::uint64_t nodes : {2, 3, 64, 1000, 4096, 4097}) {
    const latency::shuffle order{nodes};
    std::set<std::uint64_t> visited;
    std::map<std::uint64_t, std::uint64_t> strides;
    for (std::uint64_t i = 0; i < nodes; ++i) {
      visited.insert(order(i));
      EXPECT_LE(++strides[order((i + 1) % nodes) - order(i)], 8 + nodes / 200) << nodes;
    }
    EXPECT_EQ(visited.size(), nodes);
    EXPECT_EQ(*visited.rbegin(), nodes - 1);
  }
}

TEST(Probes, LatenciesAndCopiesBetweenTwoHostSpacesVerify) {
  catalogue all = builtin();
  transfer::add_copies<host_target>(all);
  int checked = 0;
  for (const auto& v : all.variants) {
    if (v.family != "latency" && v.family != "transfer") continue;
    problem task = v.outline;
    task.shape = {1021, 64};
    EXPECT_EQ(v.make(task, facts_of(v.backend))->verify().value_or(""), "") << task.kernel.name;
    ++checked;
  }
  EXPECT_GE(checked, 8);
}

}  // namespace
}  // namespace rafter::testing
