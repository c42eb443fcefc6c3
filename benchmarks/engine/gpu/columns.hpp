#pragma once

#include "rafter/benchmarks/engine/gpu/teams.hpp"
#include "rafter/benchmarks/engine/plain/column_loop.hpp"

namespace rafter {

/// Column kernels on a GPU: the plain loop's thread for each column, in teams of a size to tune.
template <class Space, kernel K, class T, bool Left, storage_class S>
struct team_columns {
  static constexpr const traversal* kind = &traversals::columns;
  using loop_type = column_loop<Space, K, T, Left, S>;

  loop_type loop;
  int64_t count;

  static void launch(const Space& space, const operands& args) {
    const typename loop_type::grid_type columns(args);
    const int64_t count = columns.ni * columns.nj;
    const int team = static_cast<int>(args.task.tuned(keys::team));
    launch_teams<false, stencil_bounds>(
        space, args, team, ceil_div(count, team),
        team_columns{{columns, columns.whole_scratch(args)}, count});
  }

  template <class Member>
  RAFTER_INLINE void tile(const Member& team, int64_t t) const {
    const int64_t column = t * team.team_size() + team.team_rank();
    if (column < count) loop(column);
  }
};

}  // namespace rafter
