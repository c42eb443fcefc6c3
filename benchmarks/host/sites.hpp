#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rafter/benchmarks/host/topology.hpp"

// Threads and memory on chosen cores and NUMA nodes. Nodes have the system's numbers. `pool` is the
// number of threads that Kokkos has started.
namespace rafter {

/// That this process may use.
int usable_cores();
/// Those that are the nearest node of a core that this process may use.
std::vector<int> cpu_nodes();
/// Those without cores too, such as HBM and CXL.
std::vector<int> memory_nodes();

/// Its threads, their caches and its memory. Throws input_error for a site that cannot be had.
machine describe_site(const site& where, int pool);

/// Binds the pool's first threads to the site, and the others out of their way. Returns how many
/// the first are.
int move_threads(const site& where, int pool, const thread_runner& on_each_thread);

/// Pages that exist move there. Throws input_error.
void bind_pages(std::span<char> data, int node);
/// What is wrong, if any page that has been touched lies on another node.
std::optional<std::string> misplaced_pages(std::span<char> data, int node);

}  // namespace rafter
