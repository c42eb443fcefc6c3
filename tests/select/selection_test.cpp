#include <set>

#include "examples.hpp"
#include "scratch.hpp"

namespace rafter::testing {
namespace {

std::vector<std::string> names_of(const selection& chosen) {
  std::vector<std::string> names;
  for (const auto& c : select(builtin_cases(), chosen).cases) names.push_back(c.name);
  return names;
}

std::string refusal_of(const selection& chosen) {
  return refusal([&] { select(builtin_cases(), chosen); });
}

TEST(Selection, NamesCarryTheDefaultsButNoSizeOrBackend) {
  EXPECT_THAT(names_of({{"stream/triad"}, {{"impl", "tuned"}}}),
              ElementsAre("stream/triad/impl:tuned/type:f64"));
  EXPECT_THAT(names_of({{"fields/add8"}, {{"layout", "aosoa"}, {"index", "linear"}}}),
              ElementsAre("fields/add8/layout:aosoa/order:left/index:linear/fields:8/type:f32"));
  EXPECT_THAT(names_of({{"blocked/r1w0"}, {{"grid", "blk2d,blk3d"}}}),
              ElementsAre("blocked/r1w0/grid:blk2d/block:512/halo:0/pad:0/type:f32",
                          "blocked/r1w0/grid:blk3d/block:32/halo:0/pad:0/type:f32"));
}

TEST(Selection, SpellingDoesNotChangeAName) {
  const auto backend = builtin_cases().backends.front();
  EXPECT_THAT(names_of({{"Stream/Triad", "stream/triad"},
                        {{"impl", " TUNED"}, {"size", "1024kib, 1MiB"}, {"backend", backend}}}),
              ElementsAre("stream/triad/impl:tuned/type:f64/size:1MiB/backend:" + backend));
}

TEST(Selection, ListsMultiply) {
  EXPECT_EQ(names_of({{"fields/add3"}, {}}).size(), 25);
  EXPECT_EQ(
      names_of({{"blocked"}, {{"grid", "blk3d"}, {"halo", "0,1,2,4,8"}, {"pad", "0,1,2,4,8"}}})
          .size(),
      125);
  EXPECT_EQ(names_of({{"stencil/star7"}, {{"order", "all"}}, {"prefetch=0,64,128"}}).size(), 2 + 6);
}

TEST(Selection, OnlySoAIsPadded) {
  EXPECT_THAT(names_of({{"apps/wave"}, {{"impl", "tuned"}, {"row_pad", "8"}}}),
              ElementsAre("apps/wave/impl:tuned/layout:field_last/order:left/row_pad:8/type:f64",
                          "apps/wave/impl:tuned/layout:separate/order:left/row_pad:8/type:f64"));
  EXPECT_THAT(
      names_of({{"apps/wave"}, {{"impl", "tuned"}, {"field_pad", "8"}}}),
      ElementsAre("apps/wave/impl:tuned/layout:field_last/order:left/field_pad:8/type:f64"));
  EXPECT_EQ(names_of({{"stencil/star7"}, {{"row_pad", "0"}}}), names_of({{"stencil/star7"}, {}}));
}

TEST(Selection, NonsenseIsLeftOutWithANote) {
  const auto temporal = select(builtin_cases(), {{"stencil"}, {{"impl", "temporal"}}});
  EXPECT_EQ(temporal.cases.size(), 6);
  EXPECT_THAT(temporal.notes, ::testing::Contains("stencil/star7 has no impl temporal"));
  const auto halo = select(builtin_cases(), {{"blocked/r1w1"}, {{"halo", "16"}}});
  EXPECT_EQ(halo.cases.size(), 2);
  EXPECT_THAT(halo.notes, ElementsAre(HasSubstr("half of a block of 32")));
  EXPECT_EQ(names_of({{"fields/copy"}, {{"shape", "8x2x2x5"}}}).size(), 20);
}

TEST(Selection, AValueThatMatchesNothingIsAnError) {
  EXPECT_THAT(refusal_of({{"stencil/star7"}, {{"impl", "blocked,temporal"}}}),
              HasSubstr("impl temporal matches no case"));
  EXPECT_THAT(refusal_of({{"blocked"}, {{"grid", "blk3d"}, {"halo", "0,16"}}}),
              HasSubstr("half of a block"));
  EXPECT_THAT(refusal_of({{"fields/add8"}, {{"fields", "3"}}}), HasSubstr("add8 reads 8 fields"));
  EXPECT_THAT(refusal_of({{"stencil/star7"}, {{"shape", "9x9"}}}),
              HasSubstr("needs a shape of 3 extents"));
  EXPECT_THAT(refusal_of({{"stream"}, {{"halo", "1"}}}), HasSubstr("halo 1 matches no case"));
  EXPECT_THAT(refusal_of({{"stream"}, {{"impl", "plain"}}, {"prefetch=0"}}),
              HasSubstr("prefetch 0 matches no case"));
}

TEST(Selection, ASettingLeavesOutTraversalsThatLackIt) {
  EXPECT_THAT(names_of({{"stencil/hotspot"}, {{"layout", "separate"}}, {"depth=2"}}),
              ElementsAre(HasSubstr("mdrange"),
                          HasSubstr("temporal/layout:separate/order:left/type:f64/depth:2")));
  EXPECT_THAT(refusal_of({{"stream"}, {}, {"bogus=1"}}), HasSubstr("no parameter bogus"));
}

TEST(Selection, UnknownNamesListTheChoices) {
  EXPECT_THAT(refusal_of({{}, {{"impl", "all,bogus"}}}), HasSubstr("unknown impl 'bogus'"));
  EXPECT_THAT(refusal_of({{"streem"}}), HasSubstr("stream, fields, blocked, stencil"));
  EXPECT_THAT(refusal_of({{"fields/add4"}}), HasSubstr("copy, add3, add8"));
  EXPECT_THAT(refusal_of({{}, {{"layout", "aos"}}}), HasSubstr("field_first"));
}

TEST(Selection, AFilterAloneSearchesEveryFamily) {
  EXPECT_EQ(names_of({{}, {}, {}, "box27|r3w1.*std"}).size(), 3);
  EXPECT_THAT(refusal_of({{}, {}, {}, "("}), HasSubstr("not a regular expression"));
  EXPECT_THAT(refusal_of({{}, {}, {}, "(.*)*nothing"}), HasSubstr("matches no selected case"));
}

TEST(Selection, TheSuiteShowsEveryFamilyAndLayout) {
  std::set<std::string> shown;
  for (const auto& c : select(builtin_cases(), {}).cases)
    shown.insert({c.source->family, c.source->layout});
  EXPECT_THAT(shown,
              ::testing::IsSupersetOf({"stream", "fields", "blocked", "stencil", "field_last",
                                       "field_first", "field_inner", "separate", "aosoa"}));
}

}  // namespace
}  // namespace rafter::testing
