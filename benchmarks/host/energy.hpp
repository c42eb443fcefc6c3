#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace rafter {

/// A part of a machine whose energy can be read.
struct energy_domain {
  std::string name;
  /// Joules since some moment, or nothing if the reading failed.
  std::function<std::optional<double>()> read;
  double wraps_at = 0;    ///< In joules; 0 if it does not.
  bool essential = true;  ///< Whether the sum means nothing without it.
};

/// Domains of which none lies within another.
struct energy_source {
  std::vector<energy_domain> domains;
  double window_seconds = 0;  ///< Over which the counters' steps and gaps are negligible.
  std::string missing;        ///< Why there are no domains.
};

/// The folder that RAFTER_SYSFS names, or else the system's own.
std::filesystem::path sysfs_root();
/// Of the whole node where it has such a counter, and otherwise of its processors and their memory.
energy_source node_energy(const std::filesystem::path& sysfs);
/// Of the GPU at that PCI address, from the kernel's driver.
energy_source driver_energy(const std::filesystem::path& sysfs, const std::string& bus);
/// The same from NVIDIA's management library.
energy_source nvml_energy(const std::string& bus, const char* library = "libnvidia-ml.so.1");

/// Adds up the domains over one window at a time.
class energy_meter {
 public:
  explicit energy_meter(energy_source source) : source_(std::move(source)) {}

  void begin();
  /// The joules since `begin`. A domain that stood still or failed is given up, and if it is
  /// essential so are all.
  std::optional<double> end();

  /// 0 if nothing can be measured.
  double window_seconds() const { return source_.domains.empty() ? 0 : source_.window_seconds; }
  std::vector<std::string> domains() const;
  const std::string& missing() const { return source_.missing; }

 private:
  energy_source source_;
  std::vector<std::optional<double>> at_begin_;
};

}  // namespace rafter
