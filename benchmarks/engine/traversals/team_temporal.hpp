#pragma once

#include "rafter/engine/spaces.hpp"
#include "rafter/engine/traversals/stencil_grid.hpp"
#include "rafter/engine/traversals/team_window.hpp"
#include "rafter/engine/traversals/teams.hpp"

namespace rafter {

/// Several steps a pass on a GPU, for stencils of rank 2 with clamped edges.
///
/// A team marches a strip down the rows, as a pipeline with a stage for each step. A stage keeps
/// its last rows in registers, and gets its side neighbours through scratch. Each stage trails the
/// one before by the radius and one row more, so that all exchange their newest rows at one
/// barrier.
template <class Space, kernel K, class T, bool Left>
struct team_temporal {
  static constexpr traversal_kind kind = traversal_kind::temporal;
  static constexpr int radius = radius_of<K>;
  static constexpr int evolving = K::info.outputs;
  static constexpr int stages = std::min(K::info.steps, max_depth);
  /// Columns a thread. A host's team is too small to span the halo with one each.
  static constexpr int width = is_device<Space> ? 1 : 2 * radius * stages + 1;
  using grid_type = stencil_grid<K, T, Left>;
  using window = register_window<T, evolving, radius, 0, width, 1>;

  grid_type grid;
  int depth;
  int64_t own;  ///< Columns of a strip that are not halo.
  int64_t strips, march;

  static void launch(const Space& space, const operands& args) {
    const grid_type grid(args);
    const int team = static_cast<int>(args.task.tuned("team"));
    const int64_t own = team * width - 2 * args.steps * radius;
    const team_temporal body{grid, args.steps, own, ceil_div(grid.nx, own),
                             args.task.tuned("march")};
    launch_teams<false, max_stencil_team>(
        space, args, team, body.strips * ceil_div(grid.nz, body.march), body, scratch_bytes(team));
  }

  /// Two copies, used in turn, save a second barrier.
  RAFTER_INLINE static size_t scratch_bytes(int team) {
    return sizeof(T) * 2 * stages * evolving * width * team;
  }

  struct source {
    const window& values;
    const grid_type& grid;
    int lane;
    int64_t x, z;

    template <int Field, int D0, int, int D2>
    RAFTER_INLINE pack<T> at() const {
      if constexpr (Field < evolving) {
        return values.at(Field, lane, 0, D0, 0, D2);
      } else {
        return grid.fields[Field][(grid.nearest(z + D2, grid.nz) * grid.nx +
                                   grid.nearest(x + D0, grid.nx)) *
                                  grid.stride];
      }
    }
  };

  template <class Member>
  RAFTER_INLINE void tile(const Member& team, int64_t t) const {
    const int columns = team.team_size() * width;
    const int halo = depth * radius;
    const int64_t left = take_digit(t, strips) * own - halo;
    const int column = team.team_rank() * width;
    const int64_t first = t * march;
    const int64_t end = std::min(first + march, grid.nz);

    // Where each neighbour is in scratch. Beyond the strip any value will do: it feeds only halo.
    int neighbour[window::columns];
    RAFTER_UNROLL
    for (int l = 0; l < window::columns; ++l) {
      const int64_t x = grid.nearest(left + column + l - radius, grid.nx);
      neighbour[l] = static_cast<int>(grid.nearest(x - left, columns));
    }
    auto scratch = team.team_scratch(0);
    T* const shared = static_cast<T*>(scratch.get_shmem(scratch_bytes(team.team_size())));

    window values[stages] = {};
    T newest[stages + 1][evolving][width] = {};
    const int64_t top = std::max<int64_t>(0, first - halo);
    load(newest[0], left + column, top);
    for (int64_t z = top; z < end + depth * (radius + 1) - 1; ++z) {
      T* const exchange = shared + (z & 1) * stages * evolving * columns;
      RAFTER_UNROLL
      for (int s = 0; s < stages; ++s) {
        RAFTER_UNROLL
        for (int i = 0; i < evolving * width; ++i) {
          exchange[(s * evolving + i / width) * columns + column + i % width] =
              newest[s][i / width][i % width];
        }
      }
      T incoming[evolving][width];
      load(incoming, left + column, z + 1);
      team.team_barrier();

      // Last stage first, so that each takes its row before the stage above replaces it.
      RAFTER_UNROLL
      for (int s = stages - 1; s >= 0; --s) {
        if (s >= depth) continue;
        const int64_t arriving = z - s * (radius + 1);
        push(values[s], newest[s], exchange + s * evolving * columns, columns, neighbour,
             arriving == 0);
        const int64_t row = arriving - radius;
        // Past the last row, that row keeps arriving at the next stage, which clamps it.
        if (row >= grid.nz) continue;
        compute(values[s], newest[s + 1], left + column, row);
        if (s + 1 == depth && row >= first) write(newest[s + 1], left, column, row);
      }
      RAFTER_UNROLL
      for (int i = 0; i < evolving * width; ++i)
        newest[0][i / width][i % width] = incoming[i / width][i % width];
    }
    team.team_barrier();
  }

  RAFTER_INLINE void load(T (&to)[evolving][width], int64_t x, int64_t z) const {
    RAFTER_UNROLL
    for (int i = 0; i < evolving * width; ++i) {
      const int64_t offset =
          grid.offset(grid.nearest(x + i % width, grid.nx), 0, grid.nearest(z, grid.nz));
      to[i / width][i % width] = grid.fields[i / width][offset];
    }
  }

  /// Takes in a row. The grid's first also stands for those above it.
  RAFTER_INLINE static void push(window& values, const T (&mine)[evolving][width],
                                 const T* exchange, int columns,
                                 const int (&neighbour)[window::columns], bool first_row) {
    values.advance();
    auto& leading = values.layer[2 * radius];
    RAFTER_UNROLL
    for (int k = 0; k < evolving; ++k) {
      RAFTER_UNROLL
      for (int l = 0; l < window::columns; ++l) {
        leading.value[k][0][l] =
            width == 1 && l == radius ? mine[k][0] : exchange[k * columns + neighbour[l]];
      }
    }
    if (first_row) {
      RAFTER_UNROLL
      for (int i = radius; i < 2 * radius; ++i) values.layer[i] = leading;
    }
  }

  RAFTER_INLINE void compute(const window& values, T (&results)[evolving][width], int64_t x,
                             int64_t z) const {
    RAFTER_UNROLL
    for (int l = 0; l < width; ++l) {
      const source from{values, grid, l, x + l, z};
      const auto point = evaluate<K, Left, pack<T>>(from);
      RAFTER_UNROLL
      for (int k = 0; k < evolving; ++k) results[k][l] = point.field[read_count<K> + k].lane(0);
    }
  }

  RAFTER_INLINE void write(const T (&results)[evolving][width], int64_t left, int column,
                           int64_t z) const {
    RAFTER_UNROLL
    for (int i = 0; i < evolving * width; ++i) {
      const int c = column + i % width;
      if (c >= depth * radius && c < depth * radius + own && left + c < grid.nx) {
        grid.fields[read_count<K> + i / width][grid.offset(left + c, 0, z)] =
            results[i / width][i % width];
      }
    }
  }
};

}  // namespace rafter
