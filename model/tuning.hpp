#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "rafter/model/machine.hpp"
#include "rafter/model/problem.hpp"

namespace rafter {

/// Those of a problem's traversal on that machine.
std::vector<parameter> parameters(const problem& p, const machine& m);

/// Whether the traversal has the parameter on some machine, at some shape.
bool may_have_parameter(problem outline, std::string_view name);

/// The defaults, overridden by those of `chosen` that the traversal has.
/// Throws input_error for a value out of range.
tuning_values tune(const problem& p, const machine& m, const tuning_values& chosen = {});

/// A CPU follows runs up to this length, and not the outputs' lines, which would split every run.
inline constexpr int64_t short_run_bytes = 256;

/// How many lines or rows a CPU stencil takes at once, if it is unrolled. That is compiled only for
/// kernels on few fields, as the registers would not hold more.
inline constexpr int unrolled = 4;
constexpr bool may_unroll_x(const kernel_info& k) { return k.fields() == 2; }
constexpr bool may_unroll_y(const kernel_info& k) {
  return k.writes() == 1 && k.reads() <= 4 && (k.rank == 3 || !k.horizontal);
}
constexpr bool may_unroll_z(const kernel_info& k) {
  return may_unroll_y(k) && k.rank == 3 && !k.horizontal;
}

/// Whether a CPU's stencil first copies each row's fields apart: in AoS, and in AoSoA unless every
/// row starts a line within a block.
inline bool stages_rows(const problem& p) {
  return !p.in_rows &&
         (p.run * p.element_bytes % 64 != 0 || p.grid()[0] * p.element_bytes % 64 != 0);
}

/// The most steps that a temporal traversal takes in one pass.
inline constexpr int max_depth = 8;

/// The same on a GPU, where each step keeps rows of every output in registers and in shared memory.
constexpr int team_depth(const kernel_info& k) {
  return std::min({k.steps, max_depth, std::max(1, 16 / std::max(1, k.outputs))});
}

/// The shared memory that Kokkos leaves to a team on every GPU.
inline constexpr int64_t team_scratch_bytes = 32 * 1024;

/// The planes that a CPU's temporal traversal computes at once.
inline constexpr int temporal_planes = 2;

/// Whether a GPU thread can keep a stencil's whole neighbourhood in registers as it marches.
constexpr bool fits_registers(const kernel_info& k) {
  return k.reads() * (k.rank == 3 ? k.radius * k.radius * k.radius : k.radius) <= 4 &&
         k.edge != edge_rule::periodic && !k.horizontal;
}

/// Such a stencil keeps a GPU's memory busy with the loads of one point.
constexpr bool has_many_fields(const kernel_info& k) { return k.reads() > 8; }

/// The largest GPU teams. Stencils need many registers, which a bound on the team allows.
inline constexpr int max_pointwise_team = 1024;
inline constexpr int max_stencil_team = 256;
/// A pointwise kernel on many fields would spill from the registers that the largest team leaves
/// it.
constexpr int pointwise_team_limit(const kernel_info& k) {
  return k.reads() + k.writes() > 16 ? max_pointwise_team / 2 : max_pointwise_team;
}

/// Into how many slabs CPU threads cut a stencil's planes. Neighbouring threads share a slab, tile
/// by tile, when slabs of their own would be mostly halo.
constexpr int64_t stencil_slabs(int64_t planes, int64_t halo, int64_t threads) {
  int64_t slabs = threads;
  while (slabs > 1 && (threads % slabs != 0 || planes / slabs < 32 * halo)) --slabs;
  return slabs;
}

}  // namespace rafter
