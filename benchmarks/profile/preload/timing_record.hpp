#pragma once

#include <cstdint>

#include "rafter/benchmarks/profile/preload/record.hpp"

// What the tool and the gate agree on. docs/architecture.md has the protocol of the turns.
namespace rafter::tool {

/// Names the folder in which each process keeps a `timing_record` and its `label_record`s. The file
/// is mapped, so it is up to date however the program ends.
inline constexpr auto timing_variable = "RAFTER_GATE_FOLDER";
/// The socket on which the gate gives turns, above those that a program opens by number.
inline constexpr int turn_descriptor = 200;

/// The times of any number of launches, in blocks of 2^`doublings`.
struct launch_times {
  static constexpr int most_blocks = 256;

  std::int64_t calls, doublings;
  double seconds[most_blocks];

  void add(double time) {
    if (calls >> doublings == most_blocks) {
      for (std::int64_t b = 0; b < most_blocks; ++b)
        seconds[b] = 2 * b < most_blocks ? seconds[2 * b] + seconds[2 * b + 1] : 0;
      ++doublings;
    }
    seconds[calls++ >> doublings] += time;
  }
};

struct label_record {
  char label[1024];
  std::int64_t first, last;  ///< Its places among all launches.
  launch_times times;
};

struct timing_record {
  std::int32_t rank, labels;
  double began, latest;  ///< By the process's clock: Kokkos's start, and the last launch's end.
  launch_times whole, outside;  ///< Since the launch before, with and without the launch itself.
};

}  // namespace rafter::tool
