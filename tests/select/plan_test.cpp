#include "examples.hpp"
#include "rafter/benchmarks/measure/turns.hpp"
#include "scratch.hpp"

namespace rafter::testing {
namespace {

TEST(Plan, ShapesFollowFromASize) {
  EXPECT_THAT(planned("stream/triad", {{"size", "1MB"}}).shape, ElementsAre(125'000));
  EXPECT_THAT(planned("fields/add3", {{"size", "21772800B"}}).shape, ElementsAre(63, 4, 4, 5400));
  EXPECT_THAT(planned("stencil/star7", {{"size", "128MiB"}}).shape, ElementsAre(256, 256, 256));
  EXPECT_THAT(planned("stencil/star5", {{"size", "8MB"}}).shape, ElementsAre(1000, 1000));
}

TEST(Plan, DefaultsLeaveTheCachesAndStayModest) {
  for (const auto& m : {example_cpu(), example_gpu()}) {
    const int64_t least = m.gpu ? GiB : 256 * MiB;
    for (const auto& c : select(builtin_cases(), {{}, {}, {}, "."}).cases) {
      if (!c.source->has_points()) continue;
      const problem task = plan(c, m);
      EXPECT_GE(task.footprint_bytes(), least) << c.name;
      EXPECT_LE(task.footprint_bytes(), 1.1 * least) << c.name;
    }
  }
}

TEST(Plan, TheDefaultSuiteStaysNearTwoGibibytesBesideALargeCache) {
  machine xeon = example_cpu();
  xeon.caches = {{1, 96 * KiB, 2}, {2, 4 * MiB, 2}, {3, 48 * MiB, 1}};
  const auto cases = select(builtin_cases(), {}).cases;
  std::vector<planned_case> all;
  all.reserve(cases.size());
  for (const auto& c : cases) {
    all.push_back({&c, plan(c, xeon), all.size()});
    EXPECT_GE(all.back().task.footprint_bytes(), 5 * 52 * MiB) << c.name;
  }
  for (const auto& group : group_for_turns(all, memory_budget(xeon))) {
    EXPECT_FALSE(group.repeats_first || group.apart);
    std::map<std::string, int64_t> arrays;
    for (const auto* c : group.cases) arrays[c->storage()] = c->task.allocated_bytes();
    int64_t bytes = default_footprint(xeon, false);
    for (const auto& entry : arrays) bytes += entry.second;
    EXPECT_LT(bytes, 2.1 * GiB) << group.cases[0]->source->name;
  }
  EXPECT_EQ(default_footprint(xeon, true), 8 * 48 * MiB);
}

TEST(Plan, ADefaultShrinksButASizeIsRefused) {
  machine tight = example_cpu();
  tight.memory_bytes = 300 * MiB;
  EXPECT_LT(planned("fields/copy", {{"fields", "16"}}, tight).allocated_bytes(), 200 * MiB);
  EXPECT_THAT(refusal([&] { planned("stream/triad", {{"size", "100MiB"}}, tight); }),
              HasSubstr("needs 300 MiB of memory"));
  EXPECT_THAT(refusal([&] { planned("fields/add8", {{"size", "60000TiB"}}); }),
              HasSubstr("too large"));
  EXPECT_THAT(refusal([&] { planned("stream/triad", {{"size", "7B"}}); }), HasSubstr("no element"));
}

TEST(Plan, SaysWhatALayoutPhysicallyIs) {
  const auto storage = [](const char* layout, const char* order = "left") {
    return planned("fields/add3", {{"layout", layout}, {"order", order}}).storage();
  };
  EXPECT_EQ(storage("field_last"), "SoA");
  EXPECT_EQ(storage("field_last", "right"), "AoS");
  EXPECT_EQ(storage("field_first"), "AoS");
  EXPECT_EQ(storage("field_inner"), "AoSoA 1008");
  EXPECT_EQ(storage("separate"), "SoA");
}

TEST(Plan, SettingsApplyOrAreRefused) {
  const auto with = [](const char* setting) {
    return planned("stencil/star7", {{"impl", "blocked"}}, example_cpu(), {setting});
  };
  EXPECT_EQ(with("block_y=5").tuned(keys::block_y), 5);
  EXPECT_THAT(refusal([&] { with("block_y=0"); }), HasSubstr("block_y must be from 1"));
  EXPECT_THAT(refusal([&] { with("team=32"); }), HasSubstr("no parameter 'team'"));
}

}  // namespace
}  // namespace rafter::testing
