#include <fmt/format.h>

#include "rafter/benchmarks/cluster/network_file.hpp"
#include "rafter/benchmarks/results/sections.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {

output network_output(const network_result& result) {
  const char* unit = result.nodes == 1 ? "pair" : "node";
  text_table table({"message", "injection", "bisection min", "median", "max",
                    fmt::format("per {} / injection", unit)},
                   0);
  records rows{{"message_bytes", "injection_bytes_per_second", "min_bisection_bytes_per_second",
                "median_bisection_bytes_per_second", "max_bisection_bytes_per_second",
                "shared_memory", "latency_seconds", "allreduce_seconds"},
               {}};
  for (const auto& [bytes, injection, bisection] : result.rows) {
    auto cells = extremes(bisection);
    cells.insert(cells.begin(), {format_bytes(bytes), gigabytes(injection)});
    cells.push_back(
        percent(median(bisection) / static_cast<double>(result.sending_nodes) / injection));
    table.add_row(cells);
    rows.rows.push_back({bytes, injection, quantile(bisection, 0), median(bisection),
                         quantile(bisection, 1), result.nodes == 1, result.latency,
                         result.allreduce});
  }
  auto text =
      fmt::format("One-way bandwidth in GB/s, between {} on {}\n", counted(result.ranks, "rank"),
                  counted(result.nodes, "host")) +
      table.str() +
      wrapped(
          fmt::format(
              "Injection is the bandwidth of one pair of ranks alone. Bisection is the total when "
              "one half of the {}s sends to the other, over several ways to split them. The "
              "received data was verified. Memory bandwidth on rank 0's node is {} GB/s with {}.",
              result.nodes == 1 ? "rank" : "node", gigabytes(result.local_roof),
              counted(result.local_units, "core")),
          0);
  if (result.latency > 0)
    text += wrapped(fmt::format("A message of 8 bytes takes {} one way, and an allreduce of 8 "
                                "bytes over all ranks takes {}. The OSU benchmarks define both.",
                                format_seconds(result.latency), format_seconds(result.allreduce)),
                    0);
  if (result.nodes == 1)
    text += "All ranks share one host, so these figures are of its memory, not of a network.\n";
  if (result.partial) text += "The run was interrupted, so these results are partial.\n";
  return {text, to_json(result), rows.csv()};
}

}  // namespace rafter
