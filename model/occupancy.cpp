#include "rafter/model/occupancy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rafter/benchmarks/support/error.hpp"

namespace rafter {

occupancy resident_blocks(const machine_sheet& gpu, const block_needs& block) {
  const auto need = [&](const char* name) { return static_cast<int64_t>(gpu.need(name)); };
  const int64_t warp = need("warp_size");
  const int64_t warps = ceil_div(block.threads, warp);
  const int64_t room = need("max_threads_per_sm") / warp;
  const bool too_wide = block.threads > gpu.find("max_threads_per_block").value_or(block.threads);

  occupancy o{{{"threads", too_wide ? 0 : room / warps}, {"blocks", need("max_blocks_per_sm")}}, 0};
  if (block.registers_per_thread > 0) {
    // Registers go to a thread in eights, from four files that each hold whole warps.
    const int64_t fitting =
        need("registers_per_sm") / 4 / (round_up(block.registers_per_thread, 8) * warp);
    o.limits.push_back({"registers", 4 * fitting / warps});
  }
  if (block.shared_bytes > 0) {
    const auto reserved = static_cast<int64_t>(gpu.find("reserved_shared_memory").value_or(0));
    o.limits.push_back({"shared memory",
                        need("max_shared_memory") / round_up(block.shared_bytes + reserved, 128)});
  }
  std::stable_sort(o.limits.begin(), o.limits.end(),
                   [](const auto& a, const auto& b) { return a.blocks < b.blocks; });
  if (o.blocks() == 0) {
    throw input_error(fmt::format("one block needs more {} than '{}' allows",
                                  o.limits.front().resource, gpu.name));
  }
  o.fraction = static_cast<double>(o.blocks() * warps) / room;
  return o;
}

}  // namespace rafter
