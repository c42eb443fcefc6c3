#include "rafter/benchmarks/matrix_market/matrix_file.hpp"

#include "examples.hpp"
#include "rafter/benchmarks/core/spmv_family.hpp"
#include "rafter/model/work.hpp"
#include "scratch.hpp"

namespace rafter::testing {
namespace {

class MatrixMarket : public ::testing::Test {
 protected:
  sparse_matrix read(const std::string& text) const {
    return read_matrix(folder.write("a.mtx", text), GiB);
  }
  std::string refused(const std::string& text) const {
    return refusal([&] { read(text); });
  }
  static std::string banner(const std::string& kind) {
    return "%%MatrixMarket matrix coordinate " + kind + '\n';
  }

  scratch folder;
};

TEST_F(MatrixMarket, AFileAsItIsSavedReadsLikeACleanOne) {
  const auto clean = read(banner("real general") + "4 3 3\n1 1 1500\n1 3 -2\n4 2 0.5\n");
  EXPECT_THAT(clean.starts, ElementsAre(0, 2, 2, 2, 3));
  EXPECT_THAT(clean.indices, ElementsAre(0, 2, 1));
  EXPECT_THAT(clean.values, ElementsAre(1500, -2, 0.5));
  const auto saved = read(
      "\xEF\xBB\xBF%%matrixmarket MATRIX Coordinate Real General\r\n% a comment\r\n\r\n  4\t3 4 "
      "\r\n"
      "4 2 +.5\r\n\r\n% another\r\n 1  3\t-3 % its duplicate follows\r\n1 1 1.5D+03\r\n1 3 1e0");
  EXPECT_EQ(std::tie(saved.name, saved.starts, saved.indices, saved.values),
            std::tie(clean.name, clean.starts, clean.indices, clean.values));
}

TEST_F(MatrixMarket, ASymmetryGivesTheOtherTriangle) {
  const auto pattern = read(banner("pattern symmetric") + "3 3 2\n1 1\n3 1\n");
  EXPECT_THAT(pattern.indices, ElementsAre(0, 2, 0));
  EXPECT_THAT(pattern.values, ElementsAre(1, 1, 1));
  EXPECT_THAT(read(banner("integer skew-symmetric") + "2 2 1\n2 1 7\n").values, ElementsAre(-7, 7));
}

TEST_F(MatrixMarket, ARefusalNamesTheCause) {
  const auto real = banner("real general");
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "must begin with"},
           {"\x1f\x8b\x08", "unpack an archive"},
           {"%%MatrixMarket matrix array real general\n1 1\n1\n", "dense"},
           {banner("complex general") + "1 1 1\n1 1 1 0\n", "complex"},
           {banner("real symmetric") + "2 3 1\n1 3 1\n", "square"},
           {real + "2 2 2\n1 1 1\n", "Truncated"},
           {real + "2 2 2\n1 1 1\n2 2", "truncated"},
           {real + "2 2 1\n1 1 1\n2 2 1\n", "Too many"},
           {real + "2 2 1\n0 1 1\n", "Line 3: Row index out of bounds"},
           {real + "2 2 1\n1 3 1\n", "Column index out of bounds"},
           {real + "2 2 1\n1 1 1,5\n", "line 3 must hold"},
           {real + "2 2 1\n1 1.5 1\n", "line 3 must hold"},
           {real + "2 2 1\n1 1 nan\n", "finite"},
           {real + "2 2 1\n1 1 1e999\n", "too large"},
           {real + "2 2 0\n", "no entries"},
           {real + "3000000000 2 1\n", "32-bit"},
           {real + "9 9 1000000000\n", "of memory"}})
    EXPECT_THAT(refused(text), HasSubstr(cause)) << text;
  EXPECT_THAT(refusal([&] { read_matrix(folder / "absent", GiB); }), HasSubstr("No such file"));
}

TEST_F(MatrixMarket, WorkFollowsTheRowsAndPaddingIsTraffic) {
  // 64 rows, of which every 16th has 9 entries and the others one.
  std::string text = banner("pattern general") + "64 10 96\n";
  for (int row = 0; row < 64; ++row) {
    for (int column = 0; column < (row % 16 == 0 ? 9 : 1); ++column)
      text += std::to_string(row + 1) + ' ' + std::to_string(column + 1) + '\n';
  }
  std::map<std::string, double> stored;
  for (const auto& c : select(builtin_cases(), {.axes = {{"impl", "tuned"}},
                                                .matrix_files = {folder.write("a.mtx", text)}})
                           .cases) {
    const problem task = plan(c, example_cpu());
    const work w = count_work(task, example_cpu());
    EXPECT_EQ(w.useful_bytes, 12 * 96 + 4 * 64 + 8 * (64 + 10));
    EXPECT_EQ(w.flops, 2 * 96);
    stored[task.storage()] = w.moved_bytes - 8 * (2 * 64 + 10);
  }
  // Sorted, the slices are 9, 1, 1 and 1 wide. ELL's rows are padded to 80.
  EXPECT_EQ(stored, (decltype(stored){{"CSR", 12 * 96 + 4 * 64},
                                      {"ELL", 12 * 80 * 9},
                                      {"SELL-16-256", 12 * 16 * 12 + 8 * 5 + 4 * 64}}));
}

TEST_F(MatrixMarket, EllIsLeftOutBeforeItsPaddingIsAllocated) {
  std::string text = banner("pattern general") + "100000 100000 1000\n";
  for (int column = 1; column <= 1000; ++column) text += "1 " + std::to_string(column) + '\n';
  selection chosen{.matrix_files = {folder.write("a.mtx", text)}};
  EXPECT_THAT(select(builtin_cases(), chosen).notes,
              ElementsAre(HasSubstr("100000 times its nonzeros")));
  chosen.axes = {{"matrix_format", "ell"}};
  EXPECT_THAT(refusal([&] { select(builtin_cases(), chosen); }), HasSubstr("ELL would pad"));
}

TEST(GridMatrix, HasHpcgsNonzeros) {
  // HPCG reports this many for a grid of 16 x 16 x 16.
  EXPECT_EQ(grid_matrix({16, 16, 16}).nonzeros(), 97'336);
  EXPECT_EQ(grid_matrix({1, 2, 5}).nonzeros(), grid_nonzeros({1, 2, 5}));
}

}  // namespace
}  // namespace rafter::testing
