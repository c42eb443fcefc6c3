// Answers as NVIDIA's management library does, for one GPU that takes 250 J between readings.
#include <cstring>

namespace {
bool started = false;
unsigned long long millijoules = 1'000'000'000'000;
}  // namespace

extern "C" {

int nvmlInit_v2() {
  started = true;
  return 0;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char* bus, void** device) {
  *device = &millijoules;
  return !started ? 1 : std::strcmp(bus, "0000:3b:00.0") == 0 ? 0 : 6;
}

int nvmlDeviceGetTotalEnergyConsumption(void* device, unsigned long long* energy) {
  *energy = *static_cast<unsigned long long*>(device) += 250'000;
  return 0;
}
}
