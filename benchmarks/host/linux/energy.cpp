#include "rafter/benchmarks/host/energy.hpp"

#include <algorithm>
#include <fstream>

#include "rafter/benchmarks/host/process.hpp"
#include "rafter/benchmarks/support/stopwatch.hpp"

namespace rafter {
namespace {
namespace fs = std::filesystem;

std::optional<double> figure_in(const fs::path& path, double scale) {
  std::ifstream file(path);
  double value = 0;
  return file >> value && value >= 0 ? std::optional(value * scale) : std::nullopt;
}

std::string line_in(const fs::path& path) {
  std::string line;
  std::getline(std::ifstream(path), line);
  return line;
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code absent;
  std::vector<fs::path> all(fs::directory_iterator(folder, absent), {});
  std::ranges::sort(all);
  return all;
}

energy_domain counter(std::string name, const fs::path& file, double scale) {
  return {std::move(name), [=] { return figure_in(file, scale); }};
}

/// A sensor's mean over the last moments of a window stands for the whole of it.
energy_domain integrated(std::string name, const fs::path& microwatts) {
  return {std::move(name), [=, clock = stopwatch(), last = 0.0, joules = 0.0]() mutable {
            const auto watts = figure_in(microwatts, 1e-6);
            const double now = clock.seconds();
            joules += watts.value_or(0) * (now - std::exchange(last, now));
            return watts ? std::optional(joules) : std::nullopt;
          }};
}

/// `core` and `uncore` lie within a package, `dram` beside it, and `psys` covers everything.
energy_source rapl_energy(const fs::path& sysfs) {
  // A package's zones are listed again beside it, except in a tree that was copied.
  auto zones = entries_of(sysfs / "class/powercap");
  for (const auto& zone : std::vector(zones))
    std::ranges::copy(entries_of(zone), std::back_inserter(zones));
  std::erase_if(zones,
                [](const auto& z) { return !z.filename().string().starts_with("intel-rapl:"); });
  std::ranges::stable_sort(zones, {}, &fs::path::filename);
  zones.erase(std::ranges::unique(zones, {}, &fs::path::filename).begin(), zones.end());

  const bool has_packages = std::ranges::any_of(
      zones, [](const auto& zone) { return line_in(zone / "name").starts_with("package"); });
  energy_source source{.window_seconds = 0.2};
  std::string package;
  for (const auto& zone : zones) {
    const auto name = line_in(zone / "name");
    const bool whole = has_packages ? name.starts_with("package") : name == "psys";
    if (whole) package = name;
    if (!whole && !(has_packages && name == "dram")) continue;
    auto domain = counter(whole ? name : "dram of " + package, zone / "energy_uj", 1e-6);
    domain.wraps_at = figure_in(zone / "max_energy_range_uj", 1e-6).value_or(0);
    domain.essential = whole;
    if (domain.read()) {
      source.domains.push_back(domain);
    } else if (whole) {
      return {.missing =
                  "the RAPL counters cannot be read, which since Linux 5.10 only root may do"};
    }
  }
  return source;
}

}  // namespace

fs::path sysfs_root() {
  const auto given = variable_text("RAFTER_SYSFS");
  return given.empty() ? "/sys" : given;
}

energy_source node_energy(const fs::path& sysfs) {
  // It is updated ten times a second.
  if (const auto node = counter("node", sysfs / "cray/pm_counters/energy", 1); node.read())
    return {{node}, 3};
  auto source = rapl_energy(sysfs);
  if (!source.domains.empty() || !source.missing.empty()) return source;
  for (const auto& sensor : entries_of(sysfs / "class/hwmon")) {
    // Grace's other sensors lie within this one.
    if (const auto name = line_in(sensor / "device/power1_oem_info");
        name.starts_with("Grace Power"))
      source.domains.push_back(integrated(name, sensor / "device/power1_average"));
  }
  source.window_seconds = 1;
  if (source.domains.empty()) source.missing = "this machine shows no energy counter";
  return source;
}

energy_source driver_energy(const fs::path& sysfs, const std::string& bus) {
  for (const auto& sensor : entries_of(sysfs / "bus/pci/devices" / bus / "hwmon")) {
    for (const auto& domain : {counter("GPU", sensor / "energy1_input", 1e-6),
                               integrated("GPU", sensor / "power1_average"),
                               integrated("GPU", sensor / "power1_input")}) {
      if (domain.read()) return {{domain}, 2};
    }
  }
  return {.missing = "the GPU's driver shows no energy counter"};
}

}  // namespace rafter
