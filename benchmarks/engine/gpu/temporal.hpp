#pragma once

#include "rafter/benchmarks/engine/gpu/teams.hpp"
#include "rafter/benchmarks/engine/gpu/window.hpp"
#include "rafter/benchmarks/engine/grid/stencil_grid.hpp"

namespace rafter {

/// Several steps a pass on a GPU, for stencils of rank 2 with clamped edges.
///
/// A team marches a strip down the rows, as a pipeline with a stage for each step. A stage keeps
/// its last rows in registers, and gets its side neighbours through scratch. Each stage trails the
/// one before by the radius and one row more, so that all exchange their newest rows at one
/// barrier.
template <class Space, kernel K, class T, bool Left>
struct team_temporal {
  static constexpr const traversal* kind = &traversals::temporal;
  static constexpr int radius = radius_of<K>;
  static constexpr int evolving = K::info.outputs;
  static constexpr int stages = team_depth(K::info);
  static constexpr int slots = stages * evolving;
  /// Columns a thread. A host's team is too small to span the halo with one each.
  static constexpr int width = is_device<Space> ? 1 : radius * stages * 2 + 1;
  using grid_type = stencil_grid<K, T, Left>;
  using window = register_window<T, evolving, radius, 0, width>;
  using row_part = T[evolving][width];

  grid_type grid;
  radix strips;
  int64_t march, pitch;
  int depth, prefetch;
  int own;  ///< Columns of a strip that are not halo.

  static void launch(const Space& space, const operands& args) {
    const grid_type grid(args);
    const int team = static_cast<int>(args.task.tuned(keys::team));
    const int own = team * width - 2 * args.steps * radius;
    const team_temporal body{grid,
                             radix(ceil_div(grid.nx, own)),
                             args.task.tuned(keys::march),
                             grid.nx,
                             args.steps,
                             static_cast<int>(args.task.tuned(keys::prefetch)),
                             own};
    launch_teams<false, stencil_bounds>(space, args, team,
                                        body.strips.base() * ceil_div(grid.nz, body.march), body,
                                        scratch_bytes(team));
  }

  /// Two copies, used in turn, save a second barrier.
  RAFTER_INLINE static size_t scratch_bytes(int team) {
    return sizeof(T) * 2 * slots * width * team;
  }

  /// One thread's part of the pipeline.
  struct pipeline {
    window values[stages];
    row_part newest[stages];          ///< The row that each stage takes in next.
    int64_t memory[window::columns];  ///< Where each neighbouring column is in a row,
    int neighbour[window::columns];   ///< and in scratch.
    T* scratch;
    int column, columns;
    std::uint64_t written;  ///< Bit l is set if column l is the strip's own.
  };

  /// `Steady` means that all stages run, and that none is near the grid's first or last row.
  template <bool Steady>
  RAFTER_INLINE int64_t row_offset(int64_t z) const {
    return (Steady ? z : grid.nearest(z, grid.nz)) * pitch;
  }

  RAFTER_INLINE T& element(int f, int64_t point) const {
    return grid.fields[f][point * grid.of(f).stride];
  }

  template <bool Steady>
  struct source {
    const team_temporal& self;
    const pipeline& p;
    int stage, lane;
    int64_t z;

    RAFTER_INLINE linear_place place() const {
      return {self.grid.axes, self.template row_offset<Steady>(z) + p.memory[radius + lane]};
    }

    template <int Field, int D0, int, int D2>
    RAFTER_INLINE pack<T> at() const {
      if constexpr (Field < evolving) {
        return p.values[stage].at(Field, lane, D0, 0, D2);
      } else {
        return self.element(
            Field, self.template row_offset<Steady>(z + D2) + p.memory[radius + lane + D0]);
      }
    }
  };

  template <class Member>
  RAFTER_INLINE void tile(const Member& team, int64_t t) const {
    const int halo = depth * radius;
    const int64_t left = strips.take_digit(t) * own - halo;
    pipeline p{};
    p.column = team.team_rank() * width;
    p.columns = team.team_size() * width;
    auto space = team.team_scratch(0);
    p.scratch = static_cast<T*>(space.get_shmem(scratch_bytes(team.team_size())));
    RAFTER_UNROLL
    for (int c = 0; c < window::columns; ++c) {
      const int column = p.column + c - radius;
      const int64_t x = grid.nearest(left + column, grid.nx);
      p.memory[c] = x;
      // Beyond the strip any value will do: it feeds only halo.
      p.neighbour[c] = static_cast<int>(grid.nearest(x - left, p.columns));
      if (c >= radius && column >= halo && column < halo + own && left + column == x)
        p.written |= std::uint64_t{1} << (c - radius);
    }

    const int64_t first = t * march;
    const int64_t end = std::min(first + march, grid.nz) + depth * (radius + 1) - 1;
    const int64_t steady_end = depth == stages ? std::min(end, grid.nz - 1 - prefetch) : 0;
    int64_t z = std::max<int64_t>(0, first - halo);
    load<false>(p.newest[0], p, z);
    while (z < end) {
      if (z >= (stages + 1) * (radius + 1)) {
        RAFTER_TWICE
        for (; z < steady_end; ++z) step<true>(team, p, z, first);
      }
      if (z < end) step<false>(team, p, z++, first);
    }
    team.team_barrier();
  }

  /// Row z enters the first stage.
  template <bool Steady, class Member>
  RAFTER_INLINE void step(const Member& team, pipeline& p, int64_t z, int64_t first) const {
    T* const exchange = p.scratch + static_cast<int>(z & 1) * slots * p.columns;
    RAFTER_UNROLL
    for (int slot = 0; slot < slots; ++slot) {
      RAFTER_UNROLL
      for (int l = 0; l < width; ++l)
        exchange[slot * p.columns + p.column + l] = p.newest[slot / evolving][slot % evolving][l];
    }
    row_part incoming;
    load<Steady>(incoming, p, z + 1);
    RAFTER_UNROLL
    for (int f = 0; f < read_count<K>; ++f) {
      if (Steady && prefetch > 0)
        prefetch_to_l2(&element(f, (z + 1 + prefetch) * pitch + p.memory[radius]));
    }
    team.team_barrier();

    // Last stage first, so that each takes its row before the stage above replaces it.
    row_part finished = {};
    RAFTER_UNROLL
    for (int s = stages - 1; s >= 0; --s) {
      if (!Steady && s >= depth) continue;
      const int64_t row = z - s * (radius + 1) - radius;
      take_in(p, s, exchange + s * evolving * p.columns, !Steady && row == -radius);
      // Past the last row, that row keeps arriving at the next stage, which clamps it.
      if (!Steady && row >= grid.nz) continue;
      if (s + 1 == (Steady ? stages : depth)) {
        compute<Steady>(finished, p, s, row);
      } else if (s + 1 < stages) {
        compute<Steady>(p.newest[s + 1], p, s, row);
      }
    }

    const int64_t row = z - depth * (radius + 1) + 1;
    RAFTER_UNROLL
    for (int l = 0; l < width; ++l) {
      RAFTER_UNROLL
      for (int k = 0; k < evolving; ++k) {
        p.newest[0][k][l] = incoming[k][l];
        if (row >= first && (p.written >> l & 1) != 0)
          element(read_count<K> + k, row * pitch + p.memory[radius + l]) = finished[k][l];
      }
    }
  }

  template <bool Steady>
  RAFTER_INLINE void load(row_part& to, const pipeline& p, int64_t z) const {
    RAFTER_UNROLL
    for (int k = 0; k < evolving; ++k) {
      RAFTER_UNROLL
      for (int l = 0; l < width; ++l)
        to[k][l] = element(k, row_offset<Steady>(z) + p.memory[radius + l]);
    }
  }

  /// The grid's first row also stands for those above it.
  RAFTER_INLINE static void take_in(pipeline& p, int stage, const T* exchange, bool first_row) {
    auto& leading = p.values[stage].advance();
    RAFTER_UNROLL
    for (int k = 0; k < evolving; ++k) {
      RAFTER_UNROLL
      for (int c = 0; c < window::columns; ++c) {
        leading.value[k][0][c] = width == 1 && c == radius
                                     ? p.newest[stage][k][0]
                                     : exchange[k * p.columns + p.neighbour[c]];
      }
    }
    if (first_row) {
      RAFTER_UNROLL
      for (int i = radius; i < 2 * radius; ++i) p.values[stage].layer[i] = leading;
    }
  }

  template <bool Steady>
  RAFTER_INLINE void compute(row_part& results, const pipeline& p, int stage, int64_t z) const {
    RAFTER_UNROLL
    for (int l = 0; l < width; ++l) {
      const source<Steady> from{*this, p, stage, l, z};
      const auto point = evaluate<Left, pack<T>>(grid.object, from);
      RAFTER_UNROLL
      for (int k = 0; k < evolving; ++k) results[k][l] = point.field[read_count<K> + k].lane(0);
    }
  }
};

}  // namespace rafter
