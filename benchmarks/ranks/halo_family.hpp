#pragma once

#include "rafter/benchmarks/core/family.hpp"
#include "rafter/benchmarks/core/halo_cases.hpp"

namespace rafter::halos {

/// Its problems' `details` are a halo_grid. Ranks that the grid has no part for are idle.
extern const family_description family;

/// Whether a problem has the stencil, and not only the exchange.
inline bool sweeps(const problem& p) { return p.kernel.name == "star7"; }

/// Of the arrays for a part. For the stencil their rows are padded to whole blocks of AoSoA.
point3 array_extents(const problem& p, const point3& with_ghosts, bool gpu);

/// Those of rank 0's arrays, or of larger ones that another rank has.
point3 largest_extents(const problem& p, bool gpu);

}  // namespace rafter::halos
