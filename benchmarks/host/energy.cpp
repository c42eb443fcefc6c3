#include "rafter/benchmarks/host/energy.hpp"

#include <dlfcn.h>

namespace rafter {

energy_source nvml_energy(const std::string& bus, const char* library) {
  // It stays loaded, as the driver's own threads may run in it.
  void* const nvml = dlopen(library, RTLD_NOW);
  if (nvml == nullptr) return {.missing = std::string(library) + " cannot be loaded"};
  // Each returns 0 for success.
  const auto start = reinterpret_cast<int (*)()>(dlsym(nvml, "nvmlInit_v2"));
  const auto find = reinterpret_cast<int (*)(const char*, void**)>(
      dlsym(nvml, "nvmlDeviceGetHandleByPciBusId_v2"));
  const auto total = reinterpret_cast<int (*)(void*, unsigned long long*)>(
      dlsym(nvml, "nvmlDeviceGetTotalEnergyConsumption"));
  void* device = nullptr;
  if (start == nullptr || find == nullptr || total == nullptr || start() != 0 ||
      find(bus.c_str(), &device) != 0)
    return {.missing = "NVML does not find the GPU at " + bus};
  const auto read = [=] {
    unsigned long long millijoules = 0;
    return total(device, &millijoules) == 0 ? std::optional(1e-3 * static_cast<double>(millijoules))
                                            : std::nullopt;
  };
  if (!read()) return {.missing = "NVML has no energy counter for this GPU"};
  // The A100 and H100 sample their power for only a quarter of the time.
  return {{{"GPU", read}}, 2};
}

void energy_meter::begin() {
  at_begin_.clear();
  for (const auto& domain : source_.domains) at_begin_.push_back(domain.read());
}

std::optional<double> energy_meter::end() {
  double joules = 0;
  std::vector<energy_domain> moving;
  for (size_t i = 0; i < source_.domains.size(); ++i) {
    const energy_domain& domain = source_.domains[i];
    const auto before = at_begin_[i], after = domain.read();
    double used = before && after ? *after - *before : 0;
    if (used < 0) used += domain.wraps_at;
    if (used > 0) {
      joules += used;
      moving.push_back(domain);
    } else if (domain.essential) {
      source_.missing = "the counter of " + domain.name +
                        (!before || !after ? " could not be read"
                         : used < 0        ? " went backwards"
                                           : " stood still");
      source_.domains.clear();
      return {};
    }
  }
  source_.domains = moving;
  return moving.empty() ? std::nullopt : std::optional(joules);
}

std::vector<std::string> energy_meter::domains() const {
  std::vector<std::string> names;
  names.reserve(source_.domains.size());
  for (const auto& domain : source_.domains) names.push_back(domain.name);
  return names;
}

}  // namespace rafter
