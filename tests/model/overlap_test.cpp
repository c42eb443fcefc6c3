#include "rafter/model/overlap.hpp"

#include <random>

#include "examples.hpp"
#include "rafter/model/work.hpp"
#include "scratch.hpp"

namespace rafter::testing {
namespace {

struct counted_grid {
  std::vector<int64_t> shape;
  int64_t block, halo, touched;
  double redundancy_percent;
};

void expect_counts(const counted_grid& known, axis_options axes) {
  const auto rank = known.shape.size();
  axes.insert({{"grid", rank == 1   ? "std"
                        : rank == 2 ? "blk2d"
                                    : "blk3d"},
               {"halo", std::to_string(known.halo)},
               {"pad", "3"}});
  const problem task = planned("blocked/r1w1", axes);
  const work w = count_work(task, example_cpu());
  EXPECT_EQ(task.shape, known.shape);
  EXPECT_EQ(task.blocks.block, known.block);
  EXPECT_EQ(w.touched_bytes, 8.0 * known.touched);
  EXPECT_NEAR(100 * w.redundancy(), known.redundancy_percent, 5.1e-5);
}

TEST(Overlap, SmallGridsHaveTheirEnumeratedCounts) {
  const std::vector<counted_grid> grids{{{64}, 16, 0, 64, 0.0},
                                        {{100}, 16, 2, 132, 24.2424},
                                        {{25}, 16, 2, 32, 21.875},
                                        {{24, 5}, 16, 2, 140, 14.2857},
                                        {{30, 4}, 8, 1, 152, 21.0526},
                                        {{17, 3}, 16, 4, 90, 43.3333},
                                        {{12, 12, 3}, 8, 1, 588, 26.5306},
                                        {{10, 7, 2}, 8, 2, 396, 64.6465},
                                        {{9, 9, 2}, 8, 2, 512, 68.3594},
                                        {{20}, 8, 3, 72, 72.2222},
                                        {{6, 6, 1}, 8, 3, 256, 85.9375}};
  for (const auto& grid : grids) {
    expect_counts(grid,
                  {{"shape", format_shape(grid.shape)}, {"block", std::to_string(grid.block)}});
  }
}

TEST(Overlap, OneGibibyteGivesThePublishedSweep) {
  const std::vector<counted_grid> grids{{{268435456}, 512, 0, 268435456, 0.0},
                                        {{268435456}, 512, 1, 269488144, 0.3906},
                                        {{268435456}, 512, 2, 270549120, 0.7812},
                                        {{268435456}, 512, 4, 272696336, 1.5625},
                                        {{268435456}, 512, 8, 277094656, 3.125},
                                        {{268435456}, 512, 16, 286331136, 6.25},
                                        {{268435456}, 512, 32, 306783360, 12.5},
                                        {{16384, 16384}, 512, 0, 268435456, 0.0},
                                        {{16830, 16384}, 512, 1, 276791296, 0.3788},
                                        {{16764, 16384}, 512, 2, 276758528, 0.7578},
                                        {{16632, 16384}, 512, 4, 276692992, 1.5159},
                                        {{16864, 16384}, 512, 8, 284950528, 3.0359},
                                        {{16800, 16384}, 512, 16, 293076992, 6.0823},
                                        {{16576, 16384}, 512, 32, 309329920, 12.2034},
                                        {{1024, 1024, 256}, 32, 0, 268435456, 0.0},
                                        {{1050, 1050, 256}, 32, 1, 319980544, 11.7946},
                                        {{1036, 1036, 256}, 32, 2, 356454400, 22.9176},
                                        {{1032, 1032, 256}, 32, 4, 479084544, 43.0902},
                                        {{1024, 1024, 256}, 32, 8, 1057030144, 74.6047}};
  for (const auto& grid : grids) expect_counts(grid, {{"size", "1GiB"}});
}

TEST(Overlap, AgreesWithCountingLanes) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 2000; ++trial) {
    const int block = 1 + static_cast<int>(random() % 40);
    const int halo = static_cast<int>(random() % ((block + 1) / 2));
    const int extent = 1 + static_cast<int>(random() % 100);
    int lanes = 0;
    for (int start = 0; start < extent; start += block - 2 * halo) {
      for (int x = start - halo; x < start - halo + block; ++x)
        lanes += x >= 0 && x < extent ? 1 : 0;
    }
    ASSERT_EQ((overlap{block, halo}.touched(extent)), lanes)
        << block << ' ' << halo << ' ' << extent;
  }
}

}  // namespace
}  // namespace rafter::testing
