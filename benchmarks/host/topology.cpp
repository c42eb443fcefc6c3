#include "rafter/benchmarks/host/topology.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "rafter/benchmarks/host/hwloc.hpp"
#include "rafter/benchmarks/host/system.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

/// Set when the threads are bound.
cpu_set cpus_before_binding;

}  // namespace

cpu_set process_cpus(const topology& host) {
  if (cpus_before_binding) return cpu_set(hwloc_bitmap_dup(cpus_before_binding.get()));
  // With the user's binding, this thread has only its own core.
  return user_chose_binding() ? host.all_cpus() : host.thread_cpus();
}

machine describe(const topology& host, const cpu_set& used, int threads) {
  machine m;
  m.name = host.cpu_name(used);
  m.units = threads;
  m.sockets = std::max(1, static_cast<int>(host.covering(used, HWLOC_OBJ_PACKAGE).size()));
  for (const auto type :
       {HWLOC_OBJ_L1CACHE, HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L3CACHE, HWLOC_OBJ_L4CACHE}) {
    cache_level level{.count = 0};
    for (const auto* cache : host.covering(used, type)) {
      const auto& facts = cache->attr->cache;
      level = {static_cast<int>(facts.depth), level.bytes + static_cast<int64_t>(facts.size),
               level.count + 1};
      if (facts.linesize > 0) m.line_bytes = static_cast<int>(facts.linesize);
    }
    if (level.bytes > 0) m.caches.push_back(level);
  }
  if (m.caches.empty()) {
    m.name += " (cache sizes assumed)";
    m.caches = {{1, threads * (32 * KiB), threads},
                {2, threads * MiB, threads},
                {3, threads * (4 * MiB) + 28 * MiB, 1}};
  }
  if (const int64_t last = known_last_level_bytes(m.name); last > 0 && m.caches.back().level < 3)
    m.caches.push_back({3, last * m.sockets, m.sockets});
  // Threads that are free to move still use only one cache of each level at a time.
  for (auto& cache : m.caches) {
    const int count = std::min(cache.count, threads);
    cache = {cache.level, cache.bytes / cache.count * count, count};
  }
  if (const cpu_set slow = host.efficiency_cpus(); hwloc_bitmap_iszero(slow.get()) == 0) {
    m.core_kinds = hwloc_bitmap_intersects(used.get(), slow.get()) == 0 ? "performance"
                   : hwloc_bitmap_isincluded(used.get(), slow.get()) != 0
                       ? "efficiency"
                       : "performance and efficiency";
  }
  const auto installed = static_cast<int64_t>(hwloc_get_root_obj(host.handle())->total_memory);
  m.memory_bytes = std::min(installed, read_limits().memory_bytes.value_or(installed));
#ifdef __x86_64__
  // Arm's cores notice whole lines being written, and skip the read.
  m.write_allocate = true;
#endif
  return m;
}

bool user_chose_binding() {
  return std::ranges::any_of(
      std::array{"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"},
      [](const char* name) { return !variable_text(name).empty(); });
}

std::optional<int> default_threads(int node_ranks) {
  // A runtime that binds has already confined this thread to one place.
  if (user_chose_binding()) return std::nullopt;
  const topology host;
  const double cores = host.cores(host.preferred(host.thread_cpus(), 1)).size();
  return std::max(
      1, static_cast<int>(std::min(cores, read_limits().cpus.value_or(INFINITY) / node_ranks)));
}

std::string allowed_cpus() {
  const topology host;
  std::string text;
  for (const auto* cpu : host.covering(host.thread_cpus(), HWLOC_OBJ_PU))
    text += std::to_string(cpu->os_index) + ' ';
  return text;
}

void lift_confinement() {
  const topology host;
  if (host.can_bind()) host.bind(host.all_cpus().get());
}

void confine_to_share(int part, int parts) {
  const topology host;
  if (parts <= 1 || !host.can_bind() || user_chose_binding()) return;
  const cpu_set allowed = host.preferred(host.thread_cpus(), parts);
  const auto all = host.cores(allowed);
  const int64_t first = share_begin(std::ssize(all), part, parts);
  const int64_t end = std::max(first + 1, share_begin(std::ssize(all), part + 1, parts));
  const cpu_set own = set_of({all.begin() + first, all.begin() + end});
  hwloc_bitmap_and(own.get(), own.get(), allowed.get());
  host.bind(own.get());
}

placed_host place_threads(int threads, const thread_runner& on_each_thread) {
  const topology host;
  const cpu_set allowed = host.thread_cpus();
  const bool bind = host.can_bind() && !user_chose_binding();
  if (bind) cpus_before_binding = host.thread_cpus();
  std::vector<cpu_set> places(threads);
  on_each_thread([&](int thread) {
    if (bind) host.bind(host.cpu_for(thread, threads, allowed)->cpuset);
    // A system that cannot bind gives busy threads its fastest cores.
    places[thread] = host.can_bind() ? host.thread_cpus() : host.preferred(allowed, threads);
  });

  placement where;
  const cpu_set used(hwloc_bitmap_alloc());
  for (const auto& place : places) {
    hwloc_bitmap_or(used.get(), used.get(), place.get());
    where.unbound = where.unbound || (host.can_bind() && host.cores(place).size() > 1);
  }
  where.binding = !host.can_bind() ? "unsupported"
                  : where.unbound  ? "none"
                  : bind           ? "rafter"
                                   : "user";

  // A launcher may hide CPUs from each rank, so only the system's own numbers compare.
  const auto number = [](hwloc_obj_t part) { return hwloc_bitmap_first(part->complete_cpuset); };
  for (auto* core : host.cores(used)) where.cores.push_back(number(core));
  auto caches = host.covering(used, HWLOC_OBJ_L3CACHE);
  for (auto* cache : caches.empty() ? host.covering(used, HWLOC_OBJ_L2CACHE) : caches)
    where.last_caches.push_back(number(cache));

  // A control group must not make a part of a socket pass for the whole.
  const topology whole(HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
  auto sockets = whole.covering(used, HWLOC_OBJ_PACKAGE);
  if (sockets.empty()) sockets = {hwloc_get_root_obj(whole.handle())};
  for (auto* socket : sockets) where.sockets.push_back(number(socket));
  where.capacity = static_cast<int>(whole.cores(whole.preferred(set_of(sockets), 1)).size());

  const double cpus = hwloc_bitmap_weight(used.get());
  where.oversubscribed = threads > std::min(cpus, read_limits().cpus.value_or(cpus));
  return {describe(host, used, threads), where};
}

machine describe_host(int threads) {
  const topology host;
  return describe(host, host.preferred(process_cpus(host), threads), threads);
}

}  // namespace rafter
