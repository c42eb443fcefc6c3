#include "rafter/benchmarks/results/run_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "rafter/benchmarks/core/family.hpp"
#include "rafter/benchmarks/core/machine_file.hpp"
#include "rafter/benchmarks/results/sections.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

std::string probe_words(const std::string& name) {
  return name == "update" ? "updating an array in place"
         : name == "read" ? "summing an array"
                          : name;
}

std::string device_line(const platform& p) {
  const machine& m = p.facts;
  const auto units = m.gpu ? counted(m.units, "multiprocessor")
                           : counted(m.units, "thread") +
                                 (p.ranks.empty() ? " on " + counted(m.sockets, "socket") : "");
  std::set<std::string> hosts;
  for (const auto& rank : p.ranks) hosts.insert(rank.host);
  const auto spread = p.ranks.empty()
                          ? ""
                          : fmt::format("{} on {}, together ", counted(p.ranks.size(), "rank"),
                                        counted(hosts.size(), "host"));
  const auto cache = m.last_level_bytes() < KiB
                         ? "no cache"
                         : format_bytes(m.last_level_bytes()) + " of " + m.caches.back().name();
  const auto kinds = m.core_kinds.empty() ? "" : " (" + m.core_kinds + " cores)";
  return wrapped(
      fmt::format("{} ({}): {}{}{}, {}", m.name, p.backend, spread, units, kinds, cache));
}

/// Healthy machines differ by a fifth through their memory modules and settings.
constexpr double far_below = 0.75;

/// 0 if none ran from main memory.
double best_triad(const case_group& cases) {
  double best = 0;
  for (const auto* c : cases) {
    if (c->family == stream_family.name && c->kernel == "triad" &&
        c->axis_text("impl") == "tuned" && c->has(metric::bytes_per_second) && !c->has_site() &&
        std::ranges::count(c->labels, "in_cache") == 0)
      best = std::max(best, c->median().values.at(metric::bytes_per_second));
  }
  return best;
}

}  // namespace

std::string against_published(const platform& on, const case_group& cases) {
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

std::string platform_summary(const platform& p) {
  if (p.measured.bandwidth.empty()) return device_line(p);
  const auto& memory = p.measured.bandwidth.back();
  auto roofs = fmt::format("Roofline: memory {} GB/s ({})", gigabytes(memory.bytes_per_second),
                           probe_words(memory.probe));
  for (const int bits : {32, 64}) {
    if (const double rate = p.measured.flops_per_second(bits / 8); rate > 0)
      roofs += fmt::format(", f{} {} Gflop/s", bits, gigabytes(rate));
  }
  if (const auto& peak = p.facts.peak_bytes_per_second)
    roofs += fmt::format("; datasheet peak {} GB/s", gigabytes(*peak));
  if (!p.labels.empty() && p.labels.back() == "estimated_roofs")
    roofs += ". Some roofs are estimates";
  return device_line(p) + wrapped(roofs);
}

std::string machine_text(const run_result& run) {
  std::vector<std::string> libraries;
  libraries.reserve(run.build.libraries.size());
  for (const auto& [name, version] : run.build.libraries)
    libraries.push_back(fmt::format("{} {}", name, version));
  auto text = wrapped(fmt::format("rafter {} {} on {}", run.build.version, run.build.commit,
                                  run.platforms.front().host)) +
              wrapped(fmt::format("Built with {}: {}", run.build.compiler, run.build.flags)) +
              wrapped("Libraries: " + joined(libraries));

  for (const auto& p : run.platforms) {
    const machine& m = p.facts;
    text += "\n" + device_line(p);
    if (!m.gpu)
      text += fmt::format("Threads are {}. Vectors have {} bits. Streaming stores are {}.\n",
                          p.binding == "rafter" ? "bound to cores by rafter"
                          : p.binding == "user" ? "bound as the environment's OpenMP settings say"
                                                : "not bound to cores",
                          8 * m.vector_bytes, m.streaming_stores ? "available" : "not available");
    if (p.measured.bandwidth.empty()) continue;

    text_table table;
    table.add_column("roof", text_table::left);
    table.add_column("capacity", text_table::right);
    table.add_column("measured", text_table::right);
    table.add_column("", text_table::left);
    table.add_column("fastest kernel", text_table::left);
    for (size_t i = 0; i < p.measured.bandwidth.size(); ++i) {
      const auto& roof = p.measured.bandwidth[i];
      const auto capacity =
          !p.ranks.empty() ? ""
          : i < m.caches.size()
              ? fmt::format("{} x {}", m.caches[i].count,
                            format_bytes(1.0 * m.caches[i].bytes / m.caches[i].count))
              : format_bytes(m.memory_bytes) + " free";
      table.add_row({roof.level, capacity, gigabytes(roof.bytes_per_second), "GB/s",
                     probe_words(roof.probe)});
    }
    for (const int bytes : {4, 8})
      table.add_row({fmt::format("f{}", 8 * bytes), "",
                     gigabytes(p.measured.flops_per_second(bytes)), "Gflop/s", "multiply-add"});
    text += table.str() + rank_roofs_text(p);
    if (const auto& peak = m.peak_bytes_per_second) {
      text += fmt::format("Memory reaches {} of the datasheet's {} GB/s.\n",
                          percent(p.measured.bandwidth.back().bytes_per_second / *peak),
                          gigabytes(*peak));
    }
    text += against_published(p, {});
    for (const auto& label : p.labels) text += wrapped("Warning: " + label_meaning(label) + ".");
  }
  return text;
}

}  // namespace rafter
