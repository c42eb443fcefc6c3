#include "rafter/model/machine_sheet.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {

const std::vector<figure_definition>& figure_definitions() {
  static const std::vector<figure_definition> all{{"peak_GBps", 1e-3, 1e7},
                                                  {"triad_GBps", 1e-3, 1e7},
                                                  {"f32_Gflops", 1e-3, 1e10},
                                                  {"f64_Gflops", 1e-3, 1e10},
                                                  {"memory_GiB", 1e-3, 1e7},
                                                  {"cores", 1, 1e6, true},
                                                  {"multiprocessors", 1, 1e5, true},
                                                  {"clock_GHz", 1e-3, 100},
                                                  {"L1_KiB", 1, 1e9},
                                                  {"L2_KiB", 1, 1e9},
                                                  {"L3_KiB", 1, 1e9},
                                                  {"L1_GBps", 1e-3, 1e8},
                                                  {"L2_GBps", 1e-3, 1e8},
                                                  {"L3_GBps", 1e-3, 1e8},
                                                  {"line_bytes", 8, 4096, true},
                                                  {"write_allocate", 0, 1, true},
                                                  {"warp_size", 1, 1024, true},
                                                  {"issue_cycles", 1e-3, 1e4},
                                                  {"memory_latency", 1e-3, 1e7},
                                                  {"departure_delay_coalesced", 1e-3, 1e6},
                                                  {"departure_delay_uncoalesced", 1e-3, 1e6},
                                                  {"max_threads_per_block", 1, 16384, true},
                                                  {"max_threads_per_sm", 1, 16384, true},
                                                  {"max_blocks_per_sm", 1, 16384, true},
                                                  {"registers_per_sm", 1, 1e8, true},
                                                  {"max_shared_memory", 1, 1e9, true},
                                                  {"max_shared_memory_per_block", 1, 1e9, true},
                                                  {"reserved_shared_memory", 0, 1e6, true}};
  return all;
}

std::optional<double> machine_sheet::find(std::string_view figure_name) const {
  const auto found = figures.find(figure_name);
  return found == figures.end() ? std::nullopt : std::optional(found->second.value);
}

bool machine_sheet::has_estimated_roofs() const {
  return std::any_of(figures.begin(), figures.end(), [](const auto& entry) {
    return entry.second.estimate &&
           (entry.first.ends_with("GBps") || entry.first.ends_with("Gflops"));
  });
}

double machine_sheet::need(std::string_view figure_name) const {
  if (const auto value = find(figure_name)) return *value;
  throw input_error(fmt::format("'{}' lacks {}", name, figure_name));
}

machine machine_sheet::facts() const {
  machine m{.name = title, .gpu = gpu()};
  if (!gpu() && !find("cores"))
    throw input_error(fmt::format("'{}' lacks cores, or multiprocessors for a GPU", name));
  m.units = static_cast<int>(need(gpu() ? "multiprocessors" : "cores"));
  // A GPU's first level keeps nothing from one launch to the next.
  for (int level = gpu() ? 2 : 1; level <= 3; ++level) {
    if (const auto size = find(fmt::format("L{}_KiB", level)))
      m.caches.push_back({level, static_cast<int64_t>(*size * KiB)});
  }
  if (m.caches.empty()) m.caches.push_back({2, gpu() ? 1 : static_cast<int64_t>(need("L2_KiB"))});
  m.line_bytes = static_cast<int>(find("line_bytes").value_or(gpu() ? 32 : 64));
  m.memory_bytes = static_cast<int64_t>(need("memory_GiB") * GiB);
  m.write_allocate = m.streaming_stores = find("write_allocate").value_or(0) != 0;
  m.peak_bytes_per_second = need("peak_GBps") * 1e9;
  if (gpu()) {
    m.max_team = static_cast<int>(find("max_threads_per_block").value_or(1024));
    m.unit_threads = static_cast<int>(find("max_threads_per_sm").value_or(m.max_team));
  }
  return m;
}

roofs machine_sheet::limits() const {
  roofs r;
  for (const std::string level : {"L1", "L2", "L3"}) {
    if (const auto found = figures.find(level + "_GBps"); found != figures.end()) {
      r.bandwidth.push_back(
          {level, found->second.estimate ? "estimate" : "published", found->second.value * 1e9});
    }
  }
  if (const auto triad = figures.find("triad_GBps"); triad != figures.end()) {
    r.bandwidth.push_back(
        {"memory", triad->second.estimate ? "estimate" : "best triad", triad->second.value * 1e9});
  } else {
    r.bandwidth.push_back({"memory", "datasheet peak", need("peak_GBps") * 1e9});
  }
  r.f32_flops_per_second = find("f32_Gflops").value_or(0) * 1e9;
  r.f64_flops_per_second = find("f64_Gflops").value_or(0) * 1e9;
  if (!find("f64_Gflops")) need("f32_Gflops");
  return r;
}

}  // namespace rafter
