#pragma once

#include <string>
#include <vector>

#include "rafter/benchmarks/support/output.hpp"
#include "rafter/model/integers.hpp"
#include "rafter/model/memory_roofline.hpp"

namespace rafter {

/// Bytes a second, in one direction.
struct network_row {
  int64_t message_bytes = 0;
  double injection = 0;           ///< Of one pair alone.
  std::vector<double> bisection;  ///< Across the whole cut, for each pairing.
};

struct network_result {
  std::string date;
  int64_t ranks = 0;
  int64_t nodes = 0;
  int64_t sending_nodes = 0;  ///< On a single node, the sending ranks.
  double local_roof = 0;      ///< The memory bandwidth of rank 0's node.
  std::vector<network_row> rows;
  bool partial = false;
  int64_t local_units = 0;  ///< The threads or multiprocessors that `local_roof` was measured on.
  double latency = 0, allreduce = 0;  ///< In seconds, for 8 bytes; 0 in older files.
};

std::string to_json(network_result result);
output network_output(const network_result& result);
/// Throws input_error.
network_result read_network(const std::string& path);

/// At the fastest message size: one pair's injection, and the shares of it that a node keeps in the
/// median and the worst pairing.
memory_roofline measured_memory_roofline(const network_result& result);

}  // namespace rafter
