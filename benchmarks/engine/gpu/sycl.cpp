#include "rafter/benchmarks/engine/gpu/device.hpp"

#include "rafter/benchmarks/engine/runtime/spaces.hpp"
#include "rafter/benchmarks/host/topology.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/text.hpp"

#ifdef KOKKOS_ENABLE_SYCL

namespace rafter {
namespace {

namespace standard = sycl::info::device;
namespace intel = sycl::ext::intel::info::device;

sycl::device chosen_device() { return Kokkos::SYCL().sycl_queue().get_device(); }

/// Intel counts vector engines as compute units, but a team runs on an Xe-core, which has several.
void count_xe_cores(const sycl::device& device, machine& m) {
  if (!device.has(sycl::aspect::ext_intel_gpu_eu_count_per_subslice) ||
      !device.has(sycl::aspect::ext_intel_gpu_hw_threads_per_eu))
    return;
  const auto engines = static_cast<int>(device.get_info<intel::gpu_eu_count_per_subslice>());
  const auto lanes = std::ranges::max(device.get_info<standard::sub_group_sizes>());
  m.units = std::max(1, m.units / engines);
  m.unit_threads =
      engines * static_cast<int>(device.get_info<intel::gpu_hw_threads_per_eu>() * lanes);
}

}  // namespace

int count_gpus() {
  // Kokkos's team reductions crash on Intel's CPU runtime, unless it forms sub-groups as a GPU
  // does.
  setenv("CL_CONFIG_CPU_SUB_GROUP_CONSTRUCTION", "-1", 0);
  auto devices = sycl::device::get_devices();
#ifdef KOKKOS_ARCH_INTEL_GPU
  // Kokkos then takes no others.
  std::erase_if(devices, [](const sycl::device& device) {
    return !device.is_gpu() || device.get_backend() != sycl::backend::ext_oneapi_level_zero;
  });
#endif
  if (devices.empty())
    throw input_error("no usable sycl device: sycl-ls lists those that the drivers offer");
  return static_cast<int>(devices.size());
}

int64_t gpu_address() {
  const auto device = chosen_device();
  if (!device.has(sycl::aspect::ext_intel_device_info_uuid)) return 0;
  // The tiles of one card share a place on the bus, and differ only in this.
  const auto id = device.get_info<intel::uuid>();
  return static_cast<int64_t>(std::hash<std::string>()({id.begin(), id.end()}) >> 16);
}

std::string gpu_bus() {
  const auto device = chosen_device();
  return device.has(sycl::aspect::ext_intel_pci_address) ? device.get_info<intel::pci_address>()
                                                         : "";
}

machine describe_gpu() {
  const auto device = chosen_device();
  machine m;
  m.name = trim(device.get_info<standard::name>());
  m.gpu = true;
  m.units = static_cast<int>(device.get_info<standard::max_compute_units>());
  m.caches = {{2, static_cast<int64_t>(device.get_info<standard::global_mem_cache_size>())}};
  m.memory_bytes = static_cast<int64_t>(device.has(sycl::aspect::ext_intel_free_memory)
                                            ? device.get_info<intel::free_memory>()
                                            : device.get_info<standard::global_mem_size>());
  m.max_team = static_cast<int>(device.get_info<standard::max_work_group_size>());
  m.unit_threads = m.max_team;
  if (device.is_cpu()) {
    // Nobody should take its figures for a GPU's. Its runtime reports the L2 of one core.
    m.name += " as a SYCL device";
    const machine host = describe_host(m.units);
    m.caches = {host.caches.back()};
    m.memory_bytes = host.memory_bytes;
  } else {
    count_xe_cores(device, m);
  }
  return m;
}

}  // namespace rafter

#endif
