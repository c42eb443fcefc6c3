#include "rafter/benchmarks/host/sites.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "rafter/benchmarks/host/hwloc.hpp"
#include "rafter/benchmarks/support/error.hpp"

namespace rafter {
namespace {

/// Reading it takes longer than a sample.
const topology& this_host() {
  static const topology host;
  return host;
}

/// By their numbers.
std::vector<hwloc_obj_t> nodes_of(const topology& host) {
  std::vector<hwloc_obj_t> nodes;
  hwloc_obj_t next = nullptr;
  while ((next = hwloc_get_next_obj_by_type(host.handle(), HWLOC_OBJ_NUMANODE, next)) != nullptr)
    nodes.push_back(next);
  std::ranges::sort(nodes, {}, &hwloc_obj::os_index);
  return nodes;
}

/// hwloc gives a node without cores those that are near it. They belong to the node with the
/// fewest, and among equals to the first.
cpu_set cpus_of_node(const topology& host, hwloc_obj_t node) {
  cpu_set own = process_cpus(host);
  hwloc_bitmap_and(own.get(), own.get(), node->cpuset);
  const auto rank = [](hwloc_obj_t n) {
    return std::pair(hwloc_bitmap_weight(n->cpuset), n->os_index);
  };
  for (auto* other : nodes_of(host)) {
    if (rank(other) < rank(node)) hwloc_bitmap_andnot(own.get(), own.get(), other->cpuset);
  }
  return own;
}

hwloc_obj_t numbered_node(const topology& host, int number, const char* option) {
  if (auto* node = hwloc_get_numanode_obj_by_os_index(host.handle(), number)) return node;
  throw input_error(fmt::format("{} {} is no NUMA node that this process may use; choose from {}",
                                option, number, fmt::join(memory_nodes(), ", ")));
}

/// On such a machine every page lies on that node, whether or not the system can bind.
bool has_one_node(const topology& host) {
  return hwloc_bitmap_weight(hwloc_topology_get_complete_nodeset(host.handle())) == 1;
}

void bind_area(const topology& host, std::span<char> data, int node) {
  const auto* nodes = numbered_node(host, node, "--memory-node")->nodeset;
  errno = ENOSYS;
  const bool bound =
      hwloc_topology_is_thissystem(host.handle()) != 0 &&
      hwloc_set_area_membind(
          host.handle(), data.data(), data.size(), nodes, HWLOC_MEMBIND_BIND,
          HWLOC_MEMBIND_STRICT | HWLOC_MEMBIND_MIGRATE | HWLOC_MEMBIND_BYNODESET) == 0;
  if (!bound && !has_one_node(host))
    throw input_error(
        fmt::format("memory cannot be bound to NUMA node {}: {}", node, std::strerror(errno)));
}

}  // namespace

int usable_cores() {
  const topology host;
  return static_cast<int>(host.cores(host.preferred(process_cpus(host), 1)).size());
}

std::vector<int> cpu_nodes() {
  const topology host;
  std::vector<int> numbers;
  for (auto* node : nodes_of(host)) {
    if (hwloc_bitmap_iszero(cpus_of_node(host, node).get()) == 0)
      numbers.push_back(static_cast<int>(node->os_index));
  }
  return numbers;
}

std::vector<int> memory_nodes() {
  const topology host;
  const auto nodes = nodes_of(host);
  std::vector<int> numbers;
  for (const auto* node : nodes) {
    if (node->attr->numanode.local_memory > 0 || nodes.size() == 1)
      numbers.push_back(static_cast<int>(node->os_index));
  }
  return numbers;
}

std::vector<hwloc_obj_t> plan_cpus(const topology& host, const site& where, int pool) {
  cpu_set allowed = process_cpus(host);
  int threads = where.threads.value_or(pool);
  if (threads > pool)
    throw input_error(
        fmt::format("a case needs {} threads, but only {} could start", threads, pool));
  if (const auto node = where.cpu_node) {
    allowed = cpus_of_node(host, numbered_node(host, *node, "--cpu-node"));
    const int cpus = hwloc_bitmap_weight(allowed.get());
    if (cpus == 0)
      throw input_error(fmt::format(
          "NUMA node {} has no cores that this process may use; give --cpu-node one of {}", *node,
          fmt::join(cpu_nodes(), ", ")));
    if (!where.threads) threads = std::min(pool, static_cast<int>(host.cores(allowed).size()));
    if (threads > cpus)
      throw input_error(fmt::format("NUMA node {} has {}, too few for {} threads", *node,
                                    counted(cpus, "CPU"), threads));
  }
  std::vector<hwloc_obj_t> cpus(threads);
  for (int t = 0; t < threads; ++t) cpus[t] = host.cpu_for(t, threads, allowed);
  return cpus;
}

machine describe_site(const site& where, int pool) {
  const topology host;
  const auto cpus = plan_cpus(host, where, pool);
  machine m = describe(host, set_of(cpus), static_cast<int>(cpus.size()));
  if (where.cpu_node && user_chose_binding())
    throw input_error("--cpu-node binds the threads itself, so unset OMP_PROC_BIND and OMP_PLACES");
  if (where.cpu_node && !host.can_bind() && !has_one_node(host))
    throw input_error(
        fmt::format("threads cannot be bound to NUMA node {} on this system", *where.cpu_node));
  if (const auto node = where.memory_node) {
    const auto bytes = numbered_node(host, *node, "--memory-node")->attr->numanode.local_memory;
    constexpr size_t trial_bytes = 1 << 16;
    const auto release = [&](void* data) { hwloc_free(host.handle(), data, trial_bytes); };
    const std::unique_ptr<void, decltype(release)> trial(hwloc_alloc(host.handle(), trial_bytes),
                                                         release);
    bind_area(host, {static_cast<char*>(trial.get()), trial_bytes}, *node);
    // A full node would have the process killed, and the system holds a part of each.
    if (!has_one_node(host))
      m.memory_bytes = std::min(m.memory_bytes, static_cast<int64_t>(bytes / 4 * 3));
  }
  return m;
}

int move_threads(const site& where, int pool, const thread_runner& on_each_thread) {
  const topology& host = this_host();
  const auto cpus = plan_cpus(host, where, pool);
  if (host.can_bind() && !user_chose_binding()) {
    const cpu_set all = process_cpus(host);
    const cpu_set rest = process_cpus(host);
    hwloc_bitmap_andnot(rest.get(), rest.get(), set_of(cpus).get());
    // Threads that OpenMP starts anew inherit this thread's CPUs.
    host.bind(all.get());
    on_each_thread([&](int thread) {
      host.bind(thread < std::ssize(cpus)              ? cpus[thread]->cpuset
                : hwloc_bitmap_iszero(rest.get()) != 0 ? all.get()
                                                       : rest.get());
    });
  }
  return static_cast<int>(cpus.size());
}

void bind_pages(std::span<char> data, int node) { bind_area(this_host(), data, node); }

std::optional<std::string> misplaced_pages(std::span<char> data, int node) {
  const topology& host = this_host();
  const cpu_set found(hwloc_bitmap_alloc());
  if (hwloc_get_area_memlocation(host.handle(), data.data(), data.size(), found.get(),
                                 HWLOC_MEMBIND_BYNODESET) != 0) {
    if (has_one_node(host)) return std::nullopt;
    return fmt::format("the system does not tell whether the pages lie on NUMA node {}", node);
  }
  hwloc_bitmap_clr(found.get(), node);
  if (hwloc_bitmap_iszero(found.get()) != 0) return std::nullopt;
  return fmt::format("some pages lie on NUMA node {}, not on node {}",
                     hwloc_bitmap_first(found.get()), node);
}

}  // namespace rafter
