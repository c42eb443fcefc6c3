#include "rafter/model/halo_pattern.hpp"

#include <gmock/gmock.h>

#include <deque>
#include <map>
#include <random>

namespace rafter::testing {
namespace {

/// A rank's array, in which a point holds its number in the whole grid, or else -1.
struct modelled_rank {
  halo_pattern pattern;
  std::map<point3, int64_t> cells;
};

template <class Visit>
void each_in_box(const point3& begin, const point3& count, const Visit& visit) {
  for (int64_t i = 0; i < count[0] * count[1] * count[2]; ++i)
    visit(point3{begin[0] + i % count[0], begin[1] + i / count[0] % count[1],
                 begin[2] + i / count[0] / count[1]});
}

/// What a cell must hold if ghost cells that lie outside in up to `most` dimensions are filled.
int64_t cell_value(const halo_grid& grid, const halo_pattern& p, const point3& at, int most) {
  int64_t number = 0;
  for (int d = 0; d < p.dimensions; ++d) {
    const int64_t n = grid.points[d], own = at[d] - grid.width, whole = p.first[d] + own;
    if (own < 0 || own >= p.owned[d]) --most;
    if (most < 0 || (!grid.periodic[d] && (whole < 0 || whole >= n))) return -1;
    number = number * n + (whole + 4 * n) % n;
  }
  return number;
}

TEST(HaloPattern, RandomGridsGetTheValuesOfTheUndividedOne) {
  std::mt19937 random(5);
  int checked = 0;
  for (int trial = 0; trial < 120; ++trial) {
    halo_grid grid{std::vector<int64_t>(2 + random() % 2),
                   static_cast<int>(1 + random() % (trial % 4 + 1))};
    for (auto& extent : grid.points) extent = static_cast<int64_t>(1 + random() % 6);
    for (bool& periodic : grid.periodic) periodic = random() % 3 > 0;
    grid.corners = random() % 2 == 0;
    const int count = 1 + trial % 8;
    if (divide_grid({grid.points[0], grid.points[1], grid.points.size() == 3 ? grid.points[2] : 1},
                    count)[0] == 0) {
      EXPECT_THROW(halo_pattern(grid, 0, count), std::invalid_argument);
      continue;
    }
    std::vector<modelled_rank> all;
    for (int r = 0; r < count; ++r) {
      auto& own = all.emplace_back(modelled_rank{{grid, r, count}});
      each_in_box({}, own.pattern.extents,
                  [&](const point3& at) { own.cells[at] = cell_value(grid, own.pattern, at, 0); });
    }
    for (int d = 0; d < 3; ++d) {
      std::map<std::pair<int, int>, std::deque<std::vector<int64_t>>> under_way;
      for (auto& own : all) {
        for (const auto& m : own.pattern.faces[d].sends) {
          auto& message = under_way[{own.pattern.rank, m.peer}].emplace_back();
          each_in_box(m.begin, m.count,
                      [&](const point3& at) { message.push_back(own.cells.at(at)); });
        }
      }
      for (auto& own : all) {
        for (const auto& m : own.pattern.faces[d].receives) {
          auto& queue = under_way[{m.peer, own.pattern.rank}];
          ASSERT_TRUE(!queue.empty() && std::ssize(queue.front()) == m.points()) << trial;
          auto value = queue.front().begin();
          each_in_box(m.begin, m.count, [&](const point3& at) { own.cells.at(at) = *value++; });
          queue.pop_front();
        }
      }
      for (const auto& entry : under_way) EXPECT_TRUE(entry.second.empty()) << trial;
    }
    for (const auto& own : all) {
      for (const auto& [at, value] : own.cells)
        ASSERT_EQ(value, cell_value(grid, own.pattern, at, grid.corners ? 3 : 1)) << trial;
    }
    ++checked;
  }
  EXPECT_GT(checked, 70);
}

TEST(HaloPattern, DividesByTheLeastSurfaceOrAsItIsTold) {
  using ::testing::ElementsAre;
  EXPECT_THAT(divide_grid({64, 64, 64}, 2), ElementsAre(1, 1, 2));
  EXPECT_THAT(divide_grid({64, 64, 64}, 1000), ElementsAre(10, 10, 10));
  EXPECT_THAT(divide_grid({400, 400, 400}, 100'000), ElementsAre(40, 50, 50));
  EXPECT_THAT(divide_grid({900, 10, 10}, 6), ElementsAre(6, 1, 1));
  // As MPI_Cart_create numbers them, rank 4 of 2 x 3 is (1, 1).
  const halo_pattern own({.points = {10, 9}, .ranks = {0, 3}, .parts = {{{3, 7}}}}, 4, 6);
  EXPECT_THAT(own.first, ElementsAre(3, 3, 0));
  EXPECT_THAT(own.extents, ElementsAre(9, 5, 1));
  EXPECT_THROW(halo_pattern({.points = {10, 9}, .parts = {{{3, 6}}}}, 0, 2), std::invalid_argument);
}

}  // namespace
}  // namespace rafter::testing
