#pragma once

#include <vector>

#include "rafter/model/problem.hpp"

// The parameters that several traversals have.
namespace rafter {

inline int64_t per_thread(const cache_level& cache, const machine& m) {
  return cache.bytes / m.units;
}

/// The fewest equal pieces of `extent` that are at most `limit` long.
inline int64_t even_piece(int64_t extent, int64_t limit) {
  return ceil_div(extent, ceil_div(extent, std::max<int64_t>(1, limit)));
}

std::vector<int64_t> doublings(int64_t first, int64_t last);

/// Whether the last-level caches hold all that the kernel touches.
bool fits_caches(const problem& p, const machine& m);

/// Whether the layout lets a CPU write the outputs a line at a time.
bool writes_whole_lines(const problem& p);

/// `stream` if the chip can and the traversal is `able` to. It is on if it `pays` too, and the data
/// does not fit the caches.
std::vector<parameter> streaming_stores(const problem& p, const machine& m, bool able,
                                        bool pays = true);

/// A CPU's distance in bytes, which is 0 for data in cache.
parameter cpu_prefetch(const problem& p, const machine& m, int64_t bytes);

/// `block_x`, and at rank 3 `block_y`.
void add_cpu_blocks(const problem& p, std::array<int64_t, 2> sizes, std::array<int64_t, 2> most,
                    int64_t grain, std::vector<parameter>& list);

parameter gpu_team(int64_t usual, int64_t most, int64_t least = 1);

/// The planes that a GPU thread takes in turn, and how many of them it fetches ahead.
void add_gpu_march(const problem& p, const machine& m, int64_t planes, int64_t ahead,
                   std::vector<parameter>& list);

}  // namespace rafter
