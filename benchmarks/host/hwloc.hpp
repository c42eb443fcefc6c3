#pragma once

#include <hwloc.h>

#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <vector>

#include "rafter/benchmarks/host/chips.hpp"
#include "rafter/benchmarks/host/system.hpp"
#include "rafter/benchmarks/host/topology.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/model/integers.hpp"

// The library, for this folder alone.
namespace rafter {

struct free_set {
  void operator()(hwloc_bitmap_t set) const { hwloc_bitmap_free(set); }
};
using cpu_set = std::unique_ptr<hwloc_bitmap_s, free_set>;

inline cpu_set set_of(const std::vector<hwloc_obj_t>& parts) {
  cpu_set all(hwloc_bitmap_alloc());
  for (const auto* part : parts) hwloc_bitmap_or(all.get(), all.get(), part->cpuset);
  return all;
}

class topology {
 public:
  explicit topology(unsigned long flags = 0) {
    hwloc_topology_init(&handle_);
    hwloc_topology_set_flags(handle_, flags);
    if (hwloc_topology_load(handle_) != 0)
      throw std::runtime_error("hwloc cannot read the topology");
  }
  topology(const topology&) = delete;
  topology& operator=(const topology&) = delete;
  ~topology() { hwloc_topology_destroy(handle_); }

  hwloc_topology_t handle() const { return handle_; }

  bool can_bind() const {
    return hwloc_topology_get_support(handle_)->cpubind->set_thisthread_cpubind != 0;
  }

  cpu_set all_cpus() const {
    return cpu_set(hwloc_bitmap_dup(hwloc_topology_get_allowed_cpuset(handle_)));
  }

  /// Where the calling thread may run.
  cpu_set thread_cpus() const {
    cpu_set cpus = all_cpus();
    if (can_bind()) hwloc_get_cpubind(handle_, cpus.get(), HWLOC_CPUBIND_THREAD);
    return cpus;
  }

  /// Empty on a CPU with one kind of core.
  cpu_set efficiency_cpus() const;
  /// The performance cores of `allowed`, if it has one for each of `threads`, and otherwise all.
  /// Work is shared equally, so a thread on an efficiency core would keep the others waiting.
  cpu_set preferred(const cpu_set& allowed, int threads) const;

  std::vector<hwloc_obj_t> covering(const cpu_set& cpus, hwloc_obj_type_t type) const {
    std::vector<hwloc_obj_t> found;
    hwloc_obj_t next = nullptr;
    while ((next = hwloc_get_next_obj_covering_cpuset_by_type(handle_, cpus.get(), type, next)) !=
           nullptr) {
      found.push_back(next);
    }
    return found;
  }

  std::vector<hwloc_obj_t> cores(const cpu_set& cpus) const {
    auto found = covering(cpus, HWLOC_OBJ_CORE);
    return found.empty() ? covering(cpus, HWLOC_OBJ_PU) : found;
  }

  void bind(hwloc_const_cpuset_t cpus) const {
    hwloc_set_cpubind(handle_, cpus, HWLOC_CPUBIND_THREAD);
  }

  /// Spreads the threads evenly over the cores, and so over the caches and memory channels.
  hwloc_obj_t cpu_for(int thread, int threads, const cpu_set& allowed) const {
    const auto all = cores(preferred(allowed, threads));
    const int64_t core = thread * std::ssize(all) / threads;
    const cpu_set siblings(hwloc_bitmap_alloc());
    hwloc_bitmap_and(siblings.get(), all[core]->cpuset, allowed.get());
    const auto choices = covering(siblings, HWLOC_OBJ_PU);
    const int64_t earlier = thread - ceil_div(core * threads, std::ssize(all));
    return choices[earlier % choices.size()];
  }

  std::string cpu_name(const cpu_set& cpus) const {
    const auto info = [core = cores(cpus).front()](const char* key) -> std::string {
      for (hwloc_obj_t object = core; object != nullptr; object = object->parent) {
        if (const char* text = hwloc_obj_get_info_by_name(object, key)) return split(text, "\n")[0];
      }
      return "";
    };
    // Where an Arm CPU has a model at all, it is one such as "ARMv8 Processor rev 1".
    if (!info("CPUImplementer").empty()) {
      const auto number = [&](const char* key) {
        return static_cast<int>(std::strtol(info(key).c_str(), nullptr, 16) & 0xfff);
      };
      arm_identity cpu{number("CPUImplementer"), number("CPUPart"), info("SoC0ID"),
                       info("DMISysVendor")};
      // Older versions of hwloc do not read it.
      if (cpu.soc.empty()) cpu.soc = soc_id();
      if (const auto caches = covering(cpus, HWLOC_OBJ_L2CACHE); !caches.empty())
        cpu.l2_bytes = static_cast<int64_t>(caches.front()->attr->cache.size);
      return arm_name(cpu);
    }
    if (!info("CPUModel").empty()) return info("CPUModel");
    return (info("Architecture").empty() ? "unknown" : info("Architecture")) + " CPU";
  }

 private:
  hwloc_topology_t handle_ = nullptr;
};

/// The caches and cores of `used`.
machine describe(const topology& host, const cpu_set& used, int threads);
/// The CPU of each thread of a site. Throws input_error for one that cannot be had.
std::vector<hwloc_obj_t> plan_cpus(const topology& host, const site& where, int pool);
/// The CPUs that this process was given, also once its threads are bound.
cpu_set process_cpus(const topology& host);

}  // namespace rafter
