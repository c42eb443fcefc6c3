#include <fmt/format.h>

#include <algorithm>

#include "rafter/benchmarks/core/curves.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

double bandwidth_of(const case_result& c) { return c.median().values.at(metric::bytes_per_second); }

}  // namespace

int64_t threads_of(const case_result& c) {
  return static_cast<int64_t>(to_number(c.axis_text("threads")).value_or(0));
}

std::vector<curve> scaling_curves(const case_group& cases) {
  return curves_along(
      cases, {"threads"},
      [](const auto& c) { return threads_of(c) > 0 && c.has(metric::bytes_per_second); },
      threads_of, 2);
}

const case_result& peak_of(const curve& scaling) {
  return **std::ranges::max_element(scaling.cases, {},
                                    [](const auto* c) { return bandwidth_of(*c); });
}

const case_result& saturating(const curve& scaling) {
  const double enough = 0.9 * bandwidth_of(peak_of(scaling));
  return **std::ranges::find_if(scaling.cases,
                                [&](const auto* c) { return bandwidth_of(*c) >= enough; });
}

std::string saturation_text(const curve& scaling) {
  const auto& enough = saturating(scaling);
  const auto& peak = peak_of(scaling);
  return fmt::format("It takes {} to reach 90% of the best, which is {} GB/s with {}.{}",
                     counted(threads_of(enough), "thread"), gigabytes(bandwidth_of(peak)),
                     counted(threads_of(peak), "thread"),
                     &enough == scaling.cases.back() ? " More cores may give more." : "");
}

chart scaling_chart(const std::vector<curve>& curves) {
  chart c{"Bandwidth against threads", {"Threads"}, {"Bandwidth (GB/s)"}};
  c.footnote = "Each caption marks the fewest threads that reach 90% of that curve's best.";
  const auto point = [](const case_result& at) {
    return xy{static_cast<double>(threads_of(at)), bandwidth_of(at) / 1e9};
  };
  const xy high = add_curves(c, curves, point).second;
  for (size_t i = 0; i < c.data.size(); ++i) {
    const auto& enough = saturating(curves[i]);
    c.captions.push_back(
        {counted(threads_of(enough), "thread"), point(enough), {}, static_cast<int>(i)});
  }
  c.x.high = 1.08 * high.x;
  c.y.high = 1.15 * high.y;
  for (int n = 1; high.x <= 16 && n <= high.x; ++n) c.x.ticks.emplace_back(n, std::to_string(n));
  return c;
}

}  // namespace rafter
