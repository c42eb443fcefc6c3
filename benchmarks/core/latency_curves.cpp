#include <algorithm>
#include <cmath>

#include "rafter/benchmarks/core/curves.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

/// Of one rank.
double chased_bytes(const case_result& c) {
  return static_cast<double>(c.shape.front()) * static_cast<double>(c.shape.back());
}

}  // namespace

std::vector<curve> latency_curves(const case_group& cases) {
  return curves_along(
      cases, {"size"},
      [](const auto& c) {
        return c.family == "latency" && c.kernel == "chase" && !c.shape.empty();
      },
      chased_bytes, 2);
}

std::string level_of_chase(const case_result& c, const case_group& among, const machine& m) {
  if (c.error || m.caches.empty()) return "";
  const auto capacity = [](const cache_level& cache) {
    return static_cast<double>(cache.bytes) / std::max(1, cache.count);
  };
  const auto holder = std::ranges::find_if(
      m.caches, [&](const auto& cache) { return chased_bytes(c) <= capacity(cache); });
  if (holder != m.caches.end() && (m.gpu || &*holder != &m.caches.back())) return holder->name();

  const auto in_memory = [&](const case_result& one) {
    return chased_bytes(one) >= 2 * capacity(m.caches.back());
  };
  if (in_memory(c)) return "memory";
  double memory_seconds = INFINITY;
  for (const auto* other : among) {
    if (!other->error && !other->shape.empty() && in_memory(*other) &&
        brief_name(*other, {"size"}) == brief_name(c, {"size"}))
      memory_seconds = std::min(memory_seconds, other->median().seconds);
  }
  if (std::isinf(memory_seconds)) return "";
  const double seconds = c.median().seconds;
  if (seconds > 0.8 * memory_seconds) return "memory";
  // Misses in the TLB can double memory's time, and no cache takes this long.
  const bool cached = seconds < std::min(memory_seconds / 2, 60e-9);
  return cached && holder != m.caches.end() ? holder->name() : "";
}

chart latency_chart(const std::vector<curve>& curves, const machine* marked) {
  chart c{"Latency of a dependent load", {"Data"}, {}};
  const auto [low, high] = add_curves(c, curves, [](const auto& at) {
    return xy{std::log2(chased_bytes(at)), at.median().seconds * 1e9};
  });
  c.x.low = low.x - 0.5;
  c.x.high = high.x + 0.5;
  c.y = decades("Time of one load (ns)", low.y, high.y);
  const int step = static_cast<int>(high.x - low.x) / 10 + 1;
  for (auto x = static_cast<int>(std::ceil(low.x)); x <= high.x; x += step)
    c.x.ticks.emplace_back(x, format_bytes(std::exp2(x)));
  for (const auto& cache : marked != nullptr ? marked->caches : std::vector<cache_level>()) {
    const double x = std::log2(static_cast<double>(cache.bytes) / std::max(1, cache.count));
    if (x > c.x.low && x < c.x.high) c.verticals.push_back({cache.name(), x});
  }
  return c;
}

}  // namespace rafter
