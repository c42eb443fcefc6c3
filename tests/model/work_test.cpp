#include "rafter/model/work.hpp"

#include "examples.hpp"
#include "rafter/model/tuning.hpp"
#include "scratch.hpp"

namespace rafter::testing {
namespace {

work work_of(const std::string& word, const axis_options& axes,
             const std::vector<std::string>& settings = {}) {
  return count_work(planned(word, axes, example_cpu(), settings), example_cpu());
}

TEST(Work, FieldsHaveThePublishedBytes) {
  const axis_options classic{{"shape", "63x4x4x5400"}};
  EXPECT_EQ(work_of("fields/add3", classic).useful_bytes, 87'091'200);
  EXPECT_EQ(work_of("fields/copy", classic).useful_bytes, 43'545'600);
  EXPECT_EQ(work_of("fields/add8", classic).useful_bytes, 9 * 21'772'800);
  EXPECT_EQ(work_of("fields/add3", {{"shape", "63x4x4x5400"}, {"fields", "8"}}).useful_bytes,
            87'091'200);
}

TEST(Work, TemporalBlockingDoesTheSameWorkInFewerBytes) {
  const work blocked = work_of("stencil/hotspot", {{"shape", "100x10"}, {"impl", "blocked"}});
  const work temporal = work_of("stencil/hotspot", {{"shape", "100x10"}, {"impl", "temporal"}});
  EXPECT_EQ(blocked.items, 8000);
  EXPECT_EQ(temporal.items, 8000);
  EXPECT_EQ(temporal.flops, 8000 * 14);
  EXPECT_EQ(blocked.useful_bytes, 8 * 24'000);
  EXPECT_EQ(temporal.useful_bytes, 24'000);
  EXPECT_EQ(work_of("stencil/hotspot", {{"shape", "100x10"}, {"impl", "temporal"}}, {"depth=3"})
                .useful_bytes,
            3 * 24'000);
}

TEST(Work, KeptEdgesCostNoFlops) {
  EXPECT_EQ(work_of("stencil/star7", {{"shape", "10x6x4"}}).flops, 8 * 4 * 2 * 13);
  EXPECT_EQ(work_of("stencil/star7", {{"shape", "10x1x1"}}).flops, 0);
}

TEST(Work, TheSlowerRoofBoundsTheTime) {
  const work w{.useful_bytes = 100, .flops = 1000};
  EXPECT_EQ(roofline_seconds(w, 10, 1000), 10);
  EXPECT_EQ(roofline_seconds(w, 10, 50), 20);
}

TEST(Work, InCacheEndsAtTwiceTheLastLevel) {
  EXPECT_TRUE(in_cache(planned("stream/copy", {{"size", "31MiB"}}), example_cpu()));
  EXPECT_FALSE(in_cache(planned("stream/copy", {{"size", "32MiB"}}), example_cpu()));
}

TEST(Work, UnreadFieldsOfAnAosFillTheCacheToo) {
  const auto copy = [](const char* layout) {
    return planned("fields/copy", {{"layout", layout}, {"fields", "16"}, {"size", "8MiB"}});
  };
  EXPECT_TRUE(in_cache(copy("separate"), example_cpu()));
  EXPECT_FALSE(in_cache(copy("field_first"), example_cpu()));
}

TEST(Tuning, APaddedAosoaCannotStream) {
  const auto moved = [](const char* pad) {
    const work w = work_of("fields/add3", {{"layout", "aosoa"}, {"index", "tuned"}, {"pad", pad}});
    return w.moved_bytes / w.useful_bytes;
  };
  EXPECT_EQ(moved("16"), 1);
  EXPECT_EQ(moved("1"), 1.25);
}

TEST(Tuning, BlocksFollowTheCache) {
  const axis_options cube{{"shape", "512x1024x64"}, {"impl", "blocked"}};
  machine small = example_cpu();
  small.caches[1].bytes /= 4;
  // Half of 1 MiB holds four planes of 32 rows of 4 KiB. Swept in pairs, they may be a quarter
  // larger.
  EXPECT_EQ(planned("stencil/star7", cube).tuned(keys::block_y), 40);
  EXPECT_EQ(planned("stencil/star7", cube, small).tuned(keys::block_y), 10);
  // Otherwise tiles grow to 64 rows, but to no more than four times what that cache holds.
  machine narrow = example_cpu();
  narrow.vector_bytes = small.vector_bytes = 32;
  EXPECT_EQ(planned("stencil/star7", cube, narrow).tuned(keys::block_y), 64);
  EXPECT_EQ(planned("stencil/star7", cube, small).tuned(keys::block_y), 32);
}

TEST(Tuning, OnlyDataBeyondTheCachesIsStreamed) {
  EXPECT_EQ(planned("stream/copy", {{"impl", "tuned"}}).tuned(keys::stream), 1);
  EXPECT_EQ(planned("stream/copy", {{"impl", "tuned"}, {"size", "1MiB"}}).tuned(keys::stream), 0);
  EXPECT_FALSE(planned("stream/dot", {{"impl", "tuned"}}).tuning.contains("stream"));
}

}  // namespace
}  // namespace rafter::testing
