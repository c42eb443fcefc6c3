#include "rafter/model/statistics.hpp"

#include <gtest/gtest.h>

namespace rafter::testing {
namespace {

TEST(Statistics, MatchTextbookValues) {
  const std::vector<double> values{9, 4, 2, 5, 4, 7, 4, 5};
  EXPECT_EQ(mean(values), 5);
  EXPECT_EQ(median(values), 4.5);
  EXPECT_NEAR(standard_deviation(values), 2.13809, 1e-5);
  EXPECT_DOUBLE_EQ(spread(values), (5.5 - 4) / 4.5);
}

TEST(Statistics, OneValueHasNoSpread) {
  EXPECT_EQ(median({3}), 3);
  EXPECT_EQ(spread({3}), 0);
  EXPECT_EQ(standard_deviation({3}), 0);
}

}  // namespace
}  // namespace rafter::testing
