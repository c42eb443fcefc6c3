#pragma once

#include <algorithm>

#include "rafter/model/tuning.hpp"

namespace rafter {

/// Calls `march(tile, first_plane, end_plane)` for one thread's share of a stencil. The threads of
/// a slab are neighbours, as they were when they first touched it.
template <class March>
void for_each_march(int64_t tiles, int64_t planes, int64_t halo, int part, int parts,
                    const March& march) {
  const int64_t slabs = stencil_slabs(planes, halo, parts);
  const int64_t sharers = parts / slabs;
  const int64_t bottom = share_begin(planes, part / sharers, slabs);
  const int64_t height = share_begin(planes, part / sharers + 1, slabs) - bottom;

  const int64_t end = share_begin(tiles * height, part % sharers + 1, sharers);
  for (int64_t i = share_begin(tiles * height, part % sharers, sharers); i < end;) {
    const int64_t z = i % height;
    const int64_t count = std::min(height - z, end - i);
    march(i / height, bottom + z, bottom + z + count);
    i += count;
  }
}

}  // namespace rafter
