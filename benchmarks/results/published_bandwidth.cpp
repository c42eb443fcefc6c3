#include "rafter/benchmarks/results/published_bandwidth.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rafter/benchmarks/core/machine_file.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

/// Healthy machines differ by a fifth through their memory modules and settings.
constexpr double far_below = 0.75;

/// 0 if none ran from main memory.
double best_triad(const case_group& cases) {
  double best = 0;
  for (const auto* c : cases) {
    if (c->family == "stream" && c->kernel == "triad" && c->axis_text("impl") == "tuned" &&
        c->has("bytes_per_second") && !c->has_site() &&
        std::ranges::count(c->labels, "in_cache") == 0)
      best = std::max(best, c->median().values.at("bytes_per_second"));
  }
  return best;
}

}  // namespace

std::string normality_text(const platform& on, const case_group& cases) {
  const machine& m = on.facts;
  const machine_sheet* sheet = known_machine_for(m.name);
  if (sheet == nullptr || sheet->gpu() != m.gpu || !sheet->find("triad_GBps") ||
      on.measured.bandwidth.empty())
    return "";
  const auto& published = sheet->figures.at("triad_GBps");
  const double triad = best_triad(cases);
  const double reached = triad > 0 ? triad : on.measured.bandwidth.back().bytes_per_second;
  const auto ranks = static_cast<double>(std::max<size_t>(1, on.ranks.size()));
  const bool shares_gpu = std::ranges::count(on.labels, "shared_cores") > 0;
  // Further hardware threads of a core add no bandwidth.
  const double share = m.gpu ? (shares_gpu ? 1 : ranks)
                             : std::min(m.units / sheet->need("cores"), ranks * m.sockets);
  const double expected = share * published.value * 1e9;
  auto text =
      fmt::format("The {} triad of {} is {} GB/s", published.estimate ? "estimated" : "published",
                  sheet->title, format_number(published.value));
  if (share != 1)
    text += fmt::format(", or {} GB/s in proportion for {}", gigabytes(expected),
                        m.gpu ? counted(on.ranks.size(), "GPU") : counted(m.units, "core"));
  text += fmt::format(". {} reached {} GB/s here, which is {} of that. ",
                      triad > 0 ? "Triad" : "The memory roof", gigabytes(reached),
                      percent(reached / expected));
  if (reached < far_below * expected) {
    text += m.gpu ? "That is far below normal. The usual causes are another process on the GPU, a "
                    "partition of it (MIG), or lowered clocks or power limits."
                  : "That is far below normal. The usual causes are empty memory channels, slower "
                    "memory, other work on the node, threads that are unbound "
                    "or share cores, data on another NUMA node, or a power-saving setting.";
  } else {
    text += share < 0.9 && reached > 1.1 * expected
                ? "That is normal, since a part of the cores gets more than its share."
                : "That is normal.";
  }
  return wrapped(text);
}

}  // namespace rafter
