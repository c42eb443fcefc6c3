#include "rafter/benchmarks/results/platform_text.hpp"

#include <fmt/format.h>

#include <set>

#include "rafter/benchmarks/core/labels.hpp"
#include "rafter/benchmarks/results/glossary.hpp"
#include "rafter/benchmarks/results/published_bandwidth.hpp"
#include "rafter/benchmarks/results/ranks_view.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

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

}  // namespace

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
    table.add_row(
        {"f32", "", gigabytes(p.measured.f32_flops_per_second), "Gflop/s", "multiply-add"});
    table.add_row(
        {"f64", "", gigabytes(p.measured.f64_flops_per_second), "Gflop/s", "multiply-add"});
    text += table.str() + rank_roofs_text(p);
    if (const auto& peak = m.peak_bytes_per_second) {
      text += fmt::format("Memory reaches {} of the datasheet's {} GB/s.\n",
                          percent(p.measured.bandwidth.back().bytes_per_second / *peak),
                          gigabytes(*peak));
    }
    text += normality_text(p, {});
    for (const auto& label : p.labels) text += wrapped("Warning: " + label_meaning(label) + ".");
  }
  return text;
}

}  // namespace rafter
