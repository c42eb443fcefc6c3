#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <list>

#include "rafter/benchmarks/predict/views.hpp"
#include "rafter/benchmarks/profile/profile_view.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

/// Megabytes that a call touches, and GB/s.
std::optional<xy> place_of(const case_result& c) {
  const auto rate = metric_of(c, metric::bytes_per_second);
  if (!rate || c.footprint_bytes <= 0) return std::nullopt;
  return xy{static_cast<double>(c.footprint_bytes) / 1e6, *rate / 1e9};
}

/// Each level's roof holds for the sizes between the cache before it and its own.
void draw_steps(chart& c, const platform& on, const std::string& name, int colour) {
  series steps{name, {}, colour};
  double left = c.x.low;
  for (const auto& roof : on.measured.bandwidth) {
    const auto& caches = on.facts.caches;
    const auto cache = std::ranges::find(caches, roof.level, &cache_level::name);
    const double right = cache == caches.end()
                             ? c.x.high
                             : std::min(c.x.high, static_cast<double>(cache->bytes) / 1e6);
    if (right <= left) continue;
    const double rate = roof.bytes_per_second / 1e9;
    steps.points.insert(steps.points.end(), {{left, rate}, {right, rate}});
    c.captions.push_back({fmt::format("{} {} GB/s", roof.level, format_number(rate)),
                          {left, rate},
                          xy{right, rate},
                          colour});
    c.y.high = std::max(c.y.high, 1.5 * rate);
    left = right;
  }
  if (!steps.points.empty()) c.data.push_back(steps);
}

chart bandwidth_chart(const std::vector<named_profile>& profiles,
                      const std::vector<machine_sheet>& others) {
  xy low{INFINITY, INFINITY};
  xy high{0, 0};
  const auto include = [&](xy p) {
    low = {std::min(low.x, p.x / 1.5), std::min(low.y, p.y / 1.2)};
    high = {std::max(high.x, p.x * 1.5), std::max(high.y, p.y * 1.2)};
  };
  const auto is_drawn = [](const case_result& c) {
    return place_of(c) && metric_of(c, metric::share) >= 0.001;
  };
  size_t left_out = 0;
  for (const auto& [name, run] : profiles) {
    const platform& on = run->platforms.front();
    const auto& roofs = on.measured.bandwidth;
    include({std::max(1.0, 2e-6 * static_cast<double>(on.facts.last_level_bytes())),
             roofs.empty() ? 10 : roofs.back().bytes_per_second / 1e9});
    for (const auto& c : run->cases)
      is_drawn(c) ? include(place_of(c).value_or(xy())) : static_cast<void>(++left_out);
  }
  for (const auto& sheet : others)
    high.y = std::max(high.y, sheet.limits().bandwidth.back().bytes_per_second / 0.8e9);

  chart c{"Kernels under the bandwidth roofs",
          decades("Data that one call touches (MB)", low.x, high.x),
          decades("Bandwidth (GB/s)", low.y, high.y)};
  const bool alone = profiles.size() == 1;
  int colour = 0;
  for (const auto& [name, run] : profiles)
    draw_steps(c, run->platforms.front(), alone ? run->platforms.front().facts.name : name,
               alone ? ink : colour++);
  for (const auto& sheet : others) {
    const double rate = sheet.limits().bandwidth.back().bytes_per_second / 1e9;
    c.data.push_back({sheet.title + " (published)",
                      {{c.x.low, rate}, {c.x.high, rate}},
                      ++colour,
                      stroke::dashed});
  }
  colour = 0;
  bool any_overstated = false;
  for (const auto& profile : profiles) {
    series sure{"", {}, colour, stroke::none, marker::dot};
    series overstated{"", {}, colour, stroke::none, marker::ring};
    for (const auto& kernel : profile.run->cases) {
      if (!is_drawn(kernel)) continue;
      const xy at = place_of(kernel).value_or(xy());
      (std::ranges::count(kernel.labels, "may_overstate") > 0 ? overstated : sure)
          .points.push_back(at);
      if (sure.points.size() + overstated.points.size() <= 10)
        c.captions.push_back({fmt::format("{} ({})", shortened(kernel.name, 30),
                                          percent(metric_of(kernel, metric::share).value_or(0))),
                              at,
                              {},
                              colour});
    }
    any_overstated = any_overstated || !overstated.points.empty();
    for (const auto& points : {sure, overstated}) {
      if (!points.points.empty()) c.data.push_back(points);
    }
    ++colour;
  }
  c.footnote = "The percentages are shares of the run. ";
  if (any_overstated) c.footnote += "A ring's bytes may be overstated. ";
  if (left_out > 0)
    c.footnote +=
        fmt::format("Not drawn: {} without bytes, or under 0.1%.", counted(left_out, "kernel"));
  return c;
}

/// The twelve kernels with flops that take the most time, as the roofline draws a case.
run_result for_roofline(run_result run) {
  std::erase_if(run.cases, [](const auto& c) {
    return metric_of(c, metric::flops).value_or(0) == 0 || metric_of(c, metric::share) < 0.005;
  });
  std::ranges::stable_sort(run.cases, std::greater(),
                           [](auto& c) { return metric_of(c, metric::share); });
  run.cases.resize(std::min<size_t>(run.cases.size(), 12));
  for (auto& c : run.cases) {
    c.kernel = fmt::format("{} ({})", shortened(c.name, 30),
                           percent(metric_of(c, metric::share).value_or(0)));
    c.axes = {{"type", metric_of(c, metric::f32_share) > 0.5 ? "f32" : "f64"}};
  }
  return run;
}

}  // namespace

chart profile_chart(const std::vector<named_profile>& profiles,
                    const std::vector<machine_sheet>& others) {
  std::list<run_result> runs;
  std::vector<roofline_machine> machines;
  size_t left_out = 0;
  for (const auto& [name, run] : profiles) {
    const auto found = roofline_machines(runs.emplace_back(for_roofline(*run)));
    if (found.empty() || found.front().cases.empty()) return bandwidth_chart(profiles, others);
    machines.push_back(found.front());
    if (profiles.size() > 1) machines.back().name = name;
    left_out += run->cases.size() - found.front().cases.size();
  }
  for (const auto& sheet : others) machines.push_back(roofline_machine_of(sheet));
  auto c = roofline_chart(machines);
  for (auto& entry : c.data) {
    if (entry.points.empty())
      entry.name = entry.name.substr(0, 3) + (entry.name.ends_with("case") ? "" : ", with a label");
  }
  c.footnote = "The percentages are shares of the run.";
  if (left_out > 0)
    c.footnote +=
        fmt::format(" Not drawn: {} with little time or no flops.", counted(left_out, "kernel"));
  return c;
}

}  // namespace rafter
