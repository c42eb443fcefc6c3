#include "rafter/benchmarks/core/curves.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "rafter/benchmarks/support/text.hpp"

namespace rafter {

std::vector<curve> curves_along(case_group cases, const std::vector<std::string>& axes,
                                const std::function<bool(const case_result&)>& belongs,
                                const std::function<double(const case_result&)>& place,
                                size_t least) {
  std::erase_if(cases, [&](const auto* c) { return c->error || !belongs(*c); });
  std::vector<curve> all;
  for (auto& same : group_by(cases, [&](const auto& c) { return brief_name(c, axes); })) {
    std::stable_sort(same.begin(), same.end(),
                     [&](const auto* a, const auto* b) { return place(*a) < place(*b); });
    if (same.size() >= least) all.push_back({brief_name(*same.front(), axes), same});
  }
  return all;
}

std::pair<xy, xy> add_curves(chart& to, const std::vector<curve>& curves,
                             const std::function<xy(const case_result&)>& point) {
  constexpr std::array marks{marker::dot,  marker::square,        marker::triangle, marker::diamond,
                             marker::ring, marker::open_triangle, marker::square};
  xy low{INFINITY, INFINITY};
  xy high;
  for (size_t i = 0; i < std::min(curves.size(), marks.size()); ++i) {
    series line{shortened(curves[i].name, 60),
                {},
                static_cast<int>(i),
                i < 6 ? stroke::solid : stroke::dashed,
                marks[i]};
    for (const auto* c : curves[i].cases) {
      const xy at = line.points.emplace_back(point(*c));
      low = {std::min(low.x, at.x), std::min(low.y, at.y)};
      high = {std::max(high.x, at.x), std::max(high.y, at.y)};
    }
    to.data.push_back(line);
  }
  if (curves.size() > marks.size())
    to.footnote += fmt::format(" {} of {} curves are shown.", marks.size(), curves.size());
  to.height = 300;
  return {low, high};
}

}  // namespace rafter
