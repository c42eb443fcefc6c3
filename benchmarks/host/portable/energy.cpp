#include "rafter/benchmarks/host/energy.hpp"

namespace rafter {

std::filesystem::path sysfs_root() { return {}; }

energy_source node_energy(const std::filesystem::path& /*sysfs*/) {
  return {.missing = "rafter reads energy counters only on Linux"};
}

energy_source driver_energy(const std::filesystem::path& sysfs, const std::string& /*bus*/) {
  return node_energy(sysfs);
}

}  // namespace rafter
