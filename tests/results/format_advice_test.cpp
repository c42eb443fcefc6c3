#include "examples.hpp"
#include "rafter/benchmarks/results/sections.hpp"
#include "scratch.hpp"

namespace rafter::testing {
namespace {

std::string advice_if_sell_takes(double seconds) {
  run_result run{.platforms = {{"openmp", "", example_cpu()}}};
  for (const std::string format : {"csr", "sell"}) {
    const double time = format == "csr" ? 0.010 : seconds;
    case_result c{format,
                  "spmv",
                  "product",
                  0,
                  {{"impl", "tuned"}, {"matrix_format", format}},
                  {9, 9},
                  format == "csr" ? "CSR" : "SELL-16-1"};
    c.repetitions.assign(9, {time,
                             {{metric::items_per_second, 1 / time},
                              {metric::roof_bytes_per_second, 1},
                              {metric::conversion_seconds, 0.101}}});
    run.cases.push_back(c);
  }
  return format_advice(rank_variants(run).at(0));
}

TEST(FormatAdvice, CountsTheProductsThatRepayTheConversion) {
  EXPECT_THAT(advice_if_sell_takes(0.006), HasSubstr("Format to use: sell (SELL-16-1)"));
  EXPECT_THAT(advice_if_sell_takes(0.006), HasSubstr(" 26 products"));
  EXPECT_THAT(advice_if_sell_takes(0.00999), HasSubstr("Format to use: csr"));
  EXPECT_THAT(advice_if_sell_takes(0.02), HasSubstr("Format to use: csr"));
}

}  // namespace
}  // namespace rafter::testing
