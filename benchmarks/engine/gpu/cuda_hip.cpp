#include "rafter/benchmarks/engine/gpu/device.hpp"

#include "rafter/benchmarks/engine/runtime/spaces.hpp"
#include "rafter/benchmarks/host/chips.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/text.hpp"

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)

#ifdef KOKKOS_ENABLE_CUDA
#define RAFTER_GPU(name) cuda##name
#else
#define RAFTER_GPU(name) hip##name
#endif

namespace rafter {
namespace {

#ifdef KOKKOS_ENABLE_CUDA
using properties = cudaDeviceProp;
constexpr auto memory_clock = cudaDevAttrMemoryClockRate;
constexpr int transfer_bytes = 32;
#else
using properties = hipDeviceProp_t;
constexpr auto memory_clock = hipDeviceAttributeMemoryClockRate;
constexpr int transfer_bytes = 64;
#endif

void check(RAFTER_GPU(Error_t) status) {
  if (status != RAFTER_GPU(Success)) {
    throw input_error("no usable " + device_target::name() +
                      " device: " + RAFTER_GPU(GetErrorString)(status));
  }
}

}  // namespace

int count_gpus() {
  int count = 0;
  check(RAFTER_GPU(GetDeviceCount)(&count));
  if (count == 0) check(RAFTER_GPU(ErrorNoDevice));
  return count;
}

int64_t gpu_address() {
  properties device{};
  check(RAFTER_GPU(GetDeviceProperties)(&device, Kokkos::device_id()));
  // The MIG or CPX partitions of a card share its place on the bus, and differ in their UUIDs. Some
  // of AMD's cards have no UUID.
  std::string identity(std::begin(device.uuid.bytes), std::end(device.uuid.bytes));
  for (const int part : {device.pciDomainID, device.pciBusID, device.pciDeviceID})
    identity += ':' + std::to_string(part);
  return static_cast<int64_t>(std::hash<std::string>()(identity) >> 16);
}

std::string gpu_bus() {
  std::array<char, 32> bus{};
  check(RAFTER_GPU(DeviceGetPCIBusId)(bus.data(), bus.size(), Kokkos::device_id()));
  return lower_case(bus.data());
}

machine describe_gpu() {
  const int id = Kokkos::device_id();
  properties device{};
  check(RAFTER_GPU(GetDeviceProperties)(&device, id));
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  check(RAFTER_GPU(MemGetInfo)(&free_bytes, &total_bytes));
  // CUDA 13 has the clock only as an attribute.
  int kilohertz = 0;
  check(RAFTER_GPU(DeviceGetAttribute)(&kilohertz, memory_clock, id));

  machine m;
  m.name = device.name;
  m.gpu = true;
  m.units = device.multiProcessorCount;
  m.caches = {{2, device.l2CacheSize}};
  m.line_bytes = transfer_bytes;
  m.memory_bytes = static_cast<int64_t>(free_bytes);
  m.max_team = device.maxThreadsPerBlock;
  m.unit_threads = device.maxThreadsPerMultiProcessor;

  if (const double peak = 2e3 * kilohertz * device.memoryBusWidth / 8; peak > 0)
    m.peak_bytes_per_second = peak;
#ifdef KOKKOS_ENABLE_CUDA
  m.prefetches = true;
#else
  correct_amd_gpu(m, device.gcnArchName);
#endif
  return m;
}

}  // namespace rafter

#endif
