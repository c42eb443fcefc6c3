#include <gtest/gtest.h>

#include <map>
#include <set>

#include "engine/fixture.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/tuning.hpp"

namespace rafter::testing {
namespace {

const variant& find(const std::string& family, std::string_view kernel, const std::string& method,
                    int bytes) {
  for (const auto& v : builtin().variants) {
    if (v.family == family && v.outline.kernel.name == kernel && v.method == method &&
        v.outline.element_bytes == bytes)
      return v;
  }
  throw std::logic_error("no such variant");
}

class Family : public ::testing::TestWithParam<std::string> {};

TEST_P(Family, EveryVariantVerifiesAtAwkwardShapes) {
  int checked = 0;
  for (const auto& v : builtin().variants) {
    if (v.family != GetParam()) continue;
    expect_right_everywhere(v, facts_of(v.backend));
    ++checked;
  }
  EXPECT_GE(checked, 5);
}

INSTANTIATE_TEST_SUITE_P(Builtin, Family,
                         ::testing::Values("stream", "fields", "blocked", "stencil", "apps"),
                         [](const auto& test) { return test.param; });

// Verification audits each point function against its declaration, so these are the real counts.
TEST(Builtin, KernelsDeclareTheirKnownAccessesAndFlops) {
  const std::map<std::string, std::pair<int, int>> expected{
      {"stream/copy", {2, 0}},       {"stream/scale", {2, 1}},     {"stream/add", {3, 1}},
      {"stream/triad", {3, 2}},      {"stream/dot", {2, 2}},       {"fields/copy", {2, 0}},
      {"fields/add3", {4, 2}},       {"fields/add8", {9, 7}},      {"blocked/r1w0", {1, 1}},
      {"blocked/r1w1", {2, 0}},      {"blocked/r2w1", {3, 1}},     {"blocked/r3w1", {4, 2}},
      {"blocked/r2w2", {4, 0}},      {"stencil/star5", {2, 9}},    {"stencil/star7", {2, 13}},
      {"stencil/box27", {2, 53}},    {"stencil/hotspot", {3, 14}}, {"stencil/advection", {5, 25}},
      {"stencil/hotspot3d", {3, 16}}};
  std::map<std::string, std::pair<int, int>> declared;
  for (const auto& v : builtin().variants) {
    if (!v.has_points()) continue;
    const auto& k = v.outline.kernel;
    if (v.family == "apps") continue;
    declared[v.family + "/" + std::string(k.name)] = {k.reads() + k.writes(), k.flops};
  }
  EXPECT_EQ(declared, expected);
}

TEST(Builtin, ApplicationsMoveTheirKnownWords) {
  for (const auto& [name, words] : std::map<std::string, int>{
           {"lbm", 38}, {"wave", 4}, {"hdiff", 3}, {"vadv", 6}, {"boris", 18}, {"gradient", 3}}) {
    const auto& k = find("apps", name, "tuned", 8).outline.kernel;
    EXPECT_EQ(k.reads() + k.writes(), words) << name;
  }
}

TEST(Builtin, EvenASubsetCoversEveryLayoutAndMethod) {
  std::set<std::string> names;
  for (const auto& v : builtin().variants) names.insert({v.layout, v.method});
  for (const auto* name :
       {"field_last", "field_first", "field_inner", "separate", "aosoa", "plain", "tuned", "linear",
        "cartesian", "cartesian_static", "mdrange", "blocked", "temporal"}) {
    EXPECT_TRUE(names.contains(name)) << name;
  }
}

TEST(Builtin, ACaseStillVerifiesAfterRunning) {
  const auto& v = find("stencil", "hotspot", "temporal", 8);
  problem task = problem_of(v, {40, 30});
  task.tuning = tune(task, facts_of(v.backend));
  const auto data = v.make(task, facts_of(v.backend));
  data->reset();
  data->run();
  EXPECT_EQ(data->verify(), std::nullopt);
}

TEST(Builtin, LongThinGridsVerify) {
  for (const auto* method : {"mdrange", "blocked", "temporal"}) {
    EXPECT_EQ(verify(find("stencil", "hotspot", method, 8), {2, 131072}), std::nullopt);
    EXPECT_EQ(verify(find("stencil", "hotspot", method, 8), {131072, 2}), std::nullopt);
  }
  EXPECT_EQ(verify(find("stencil", "star7", "blocked", 8), {3, 3, 131072}), std::nullopt);
}

bool fits(int64_t bytes) { return facts_of(builtin().backends.front()).memory_bytes > bytes + GiB; }

TEST(Large, AnF32DotOf2To28ElementsPasses) {
  if (!fits(2 * GiB)) GTEST_SKIP() << "too little memory";
  for (const auto& v : builtin().variants) {
    if (v.outline.kernel.name == "dot" && v.outline.element_bytes == 4) {
      EXPECT_EQ(verify(v, {int64_t{1} << 28}), std::nullopt) << v.method;
    }
  }
}

TEST(Large, MoreThan2To31ElementsAreRead) {
  if (!fits(9 * GiB)) GTEST_SKIP() << "too little memory";
  EXPECT_EQ(verify(find("blocked", "r1w0", "", 4), {(int64_t{1} << 31) + 1'000'003}), std::nullopt);
}

TEST(Large, MoreThan2To31ElementsAreWritten) {
  if (!fits(17 * GiB)) GTEST_SKIP() << "too little memory";
  EXPECT_EQ(verify(find("stream", "scale", "tuned", 4), {(int64_t{1} << 31) + 1'000'003}),
            std::nullopt);
}

}  // namespace
}  // namespace rafter::testing
