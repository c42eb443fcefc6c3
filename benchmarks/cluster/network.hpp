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

/// Half of the mean round trip of 8 bytes between two ranks across the cut, as `osu_latency` has
/// it.
double measure_latency(const ranks& world);
/// A sum of two floats over all ranks, in the mean over calls and ranks, as `osu_allreduce` has it.
double measure_allreduce(const ranks& world);

}  // namespace rafter
