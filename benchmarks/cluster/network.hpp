#pragma once

#include <vector>

#include "rafter/benchmarks/cluster/network_file.hpp"
#include "rafter/benchmarks/ranks/ranks.hpp"

namespace rafter {

/// Senders and their receivers.
struct pairing {
  std::vector<std::pair<int, int>> pairs;
  int sending_nodes = 0;
};

/// Cuts the nodes in half, and pairs their ranks across the cut: in order for number 0, else at
/// random. On a single node each rank stands for one. What has no partner sits out.
pairing pair_across_cut(const std::vector<int>& nodes, int number);

/// Throws shared_error on every rank if a payload arrives changed.
network_row measure_network(const ranks& world, int64_t message_bytes, int pairings);

}  // namespace rafter
