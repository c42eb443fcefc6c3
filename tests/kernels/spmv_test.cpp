#include "rafter/benchmarks/kernels/spmv.hpp"

#include <gtest/gtest.h>

#include <random>

#include "engine/fixture.hpp"
#include "rafter/benchmarks/select/plan.hpp"
#include "rafter/benchmarks/select/selection.hpp"

namespace rafter::testing {
namespace {

/// With empty rows, rows a hundred times as long as others, and bands.
std::shared_ptr<sparse_matrix> random_matrix(std::mt19937& random, int most_rows) {
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const int rows = 1 + below(most_rows), columns = 1 + below(300);
  std::vector<matrix_entry> entries{{0, 0, 1}};
  for (int row = 0; row < rows; ++row) {
    for (int band = 0; band < 3 && row / 40 % 2 == 0; ++band)
      entries.push_back({row, (row + 7 * band) % columns, 1.0 + below(9)});
    for (int n = below(50) == 0 ? 100 : row / 40 % 2 * below(4); n > 0; --n)
      entries.push_back({row, below(columns), below(100) - 50.5});
  }
  return std::make_shared<sparse_matrix>(matrix_of(rows, columns, entries));
}

TEST(Spmv, EveryFormatVerifiesAndAWrongValueDoesNot) {
  catalogue as_gpu{.backends = {host_target::name()}};
  spmv::add_all<target<host_target::space, true>>(as_gpu);
  std::mt19937 random(6);
  int checked = 0;
  for (const auto* from : {&builtin(), static_cast<const catalogue*>(&as_gpu)}) {
    for (int trial = 0; trial < 6; ++trial) {
      const auto a = random_matrix(random, trial == 0 ? 9000 : 20 * trial * trial);
      selection chosen{{"spmv"}, {{"sigma", "1,40"}, {"backend", "all"}}};
      if (trial < 4) chosen.matrices = {a};
      if (trial >= 4) chosen.axes["shape"] = trial == 4 ? "37x5x3" : "1x1x1";
      for (const auto& c : select(*from, chosen).cases) {
        const machine m = from == &as_gpu ? host_as_gpu() : facts_of(c.source->backend);
        const auto data = c.source->make(plan(c, m), m);
        ASSERT_EQ(data->verify().value_or(""), "") << c.name << ' ' << trial;
        ++checked;
        if (trial >= 4) continue;
        // The instance has its own copy.
        a->values.back() += 1e-6;
        EXPECT_TRUE(data->verify()) << c.name << ' ' << trial;
      }
    }
  }
  EXPECT_GE(checked, 96);
}

}  // namespace
}  // namespace rafter::testing
