#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/problem.hpp"

#include <random>

#include "scratch.hpp"

namespace rafter::testing {
namespace {

TEST(Units, SizesTakeAnyLetterCaseAndGBIsDecimal) {
  EXPECT_EQ(parse_size("256MiB"), 268'435'456);
  EXPECT_EQ(parse_size("256 mib"), 268'435'456);
  EXPECT_EQ(parse_size("1.5GB"), 1'500'000'000);
  EXPECT_EQ(parse_size("2Kb"), 2000);
  EXPECT_EQ(parse_size("1e3B"), 1000);
}

TEST(Units, BadSizesNameTheirCause) {
  for (const auto* text : {"", "256", "256M", "MiB", "nanGB", "infGB"}) {
    EXPECT_THAT(refusal([&] { parse_size(text); }), HasSubstr("needs a number and a unit")) << text;
  }
  for (const auto* text : {"0MiB", "-1GB", "1.2.3MB", "1e999GB"}) {
    EXPECT_THAT(refusal([&] { parse_size(text); }), HasSubstr("above 0")) << text;
  }
  EXPECT_THAT(refusal([] { parse_size("1e30TB"); }), HasSubstr("too large"));
  EXPECT_THAT(refusal([] { parse_size_range("2GB..1GB"); }), HasSubstr("must rise"));
}

TEST(Units, RangesDoubleAndEndAtTheirEnd) {
  EXPECT_THAT(parse_size_range("1KiB..5KiB"), ElementsAre(1024, 2048, 4096, 5120));
  EXPECT_THAT(parse_size_range("1.5kB"), ElementsAre(1500));
}

TEST(Units, Shapes) {
  EXPECT_THAT(parse_shape("63X4 x 4x5400"), ElementsAre(63, 4, 4, 5400));
  for (const auto* text : {"4x0", "4x-1", "4x", "4.5", "99999999999999999999"}) {
    EXPECT_THAT(refusal([&] { parse_shape(text); }), HasSubstr("whole number")) << text;
  }
  EXPECT_THAT(refusal([] { parse_shape("4294967296x4294967296"); }), HasSubstr("overflows"));
}

TEST(Units, FormattedSizesReadBack) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 1000; ++trial) {
    const auto bytes = static_cast<int64_t>(1 + random() % 100'000) << (random() % 30);
    ASSERT_EQ(parse_size(format_size(bytes)), bytes);
  }
  EXPECT_EQ(format_size(1'500'000'000), "1500MB");
}

TEST(Units, FiguresHaveThreeDigits) {
  EXPECT_EQ(format_seconds(56.259e-6), "56.3 us");
  EXPECT_EQ(format_number(1548.04), "1548");
  EXPECT_EQ(format_number(0.9321), "0.932");
  EXPECT_EQ(format_bytes(1.5 * GiB), "1.50 GiB");
}

}  // namespace
}  // namespace rafter::testing
