#pragma once

#include <string>

#include <string_view>
#include "rafter/model/machine_sheet.hpp"
#include "rafter/model/problem.hpp"

// Hong and Kim's model of a GPU kernel (ISCA 2009). docs/models.md has the formulas.
namespace rafter {

struct hong_kim_gpu {
  /// Takes the datasheet's bandwidth. Throws input_error for a figure that the sheet lacks.
  explicit hong_kim_gpu(const machine_sheet& sheet);

  double hertz, bytes_per_second, multiprocessors, warp_size;
  double issue_cycles, memory_latency, delay_coalesced, delay_uncoalesced;
};

/// Instructions, accesses and barriers are one thread's.
struct hong_kim_kernel {
  double threads_per_block = 0;
  double blocks = 0;
  double active_blocks = 0;  ///< On one multiprocessor.
  double compute_instructions = 0;
  double coalesced_accesses = 0;
  double uncoalesced_accesses = 0;
  double barriers = 0;
  double transactions = 1;  ///< Of one uncoalesced access.
  double bytes_per_warp = 0;
};

/// Times are in cycles.
struct hong_kim_terms {
  double warps = 0;
  double accesses = 0;
  double uncoalesced_share = 0;
  double latency = 0;
  double departure_delay = 0;
  double mwp_by_latency = 0;
  double mwp_by_bandwidth = 0;
  double mwp = 0;
  double compute_cycles = 0;
  double memory_cycles = 0;
  double cwp = 0;
  double repetitions = 0;
  double execution_cycles = 0;
  double barrier_cycles = 0;
  double total_cycles = 0;
  double seconds = 0;
  std::string bound;  ///< "compute", "memory" or "latency".
  std::string reason;
};

/// `classic` is the paper's form, in which one more instruction can cut the time fivefold.
hong_kim_terms hong_kim(const hong_kim_gpu& gpu, const hong_kim_kernel& kernel, bool classic);

/// One pass of a planned case, as Hong and Kim's model describes a kernel. `method` is the case's
/// index or impl. Coalescing follows from the addresses that neighbouring threads touch.
hong_kim_kernel warp_work(const problem& p, std::string_view method, const machine_sheet& gpu);

}  // namespace rafter
