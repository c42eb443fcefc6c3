#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "rafter/model/machine.hpp"

namespace rafter {

struct problem;

/// A traversal's setting that can change between launches, without reallocating.
struct parameter {
  std::string name;
  int64_t value;  ///< The default.
  int64_t least;
  int64_t most;
  /// What the tuner tries besides the default. If empty, it tries both ends, the powers of two, and
  /// all of a short range.
  std::vector<int64_t> trials = {};
  int64_t enough = std::numeric_limits<int64_t>::max();  ///< Greater values launch alike.
  int64_t grain = 1;                                     ///< A value is rounded up to a multiple.
  std::string condition = {};                            ///< That the tuner's values must meet.
};

/// How code asks for a parameter, so that a mistyped name does not compile.
struct parameter_key {
  const char* name;
  int64_t absent;  ///< What holds where the traversal does not have it.
};

namespace keys {
inline constexpr parameter_key stream{"stream", 0}, prefetch{"prefetch", 0}, sweeps{"sweeps", 1},
    ways{"ways", 1}, depth{"depth", 1}, block_x{"block_x", 1}, block_y{"block_y", 1},
    unroll_x{"unroll_x", 0}, unroll_y{"unroll_y", 0}, unroll_z{"unroll_z", 0}, march{"march", 1},
    scalar{"scalar", 0}, team{"team", 256}, lanes{"lanes", 1}, teams_per_unit{"teams_per_unit", 1};
}  // namespace keys

/// A way to walk memory, as planning, tuning and the models know it.
struct traversal {
  std::string_view wording;
  /// Those that change the launch on that machine, with defaults derived from its caches and
  /// limits. Null if it has none anywhere.
  std::vector<parameter> (*parameters)(const problem&, const machine&);
  /// Bytes to and from main memory for one point and one pass, if nothing is cached when it begins.
  /// docs/measuring.md states the model.
  double (*traffic)(const problem&, const machine&);
  bool overlaps = false;     ///< Whether it visits the points in problem::blocks.
  bool fuses_steps = false;  ///< Whether it takes several steps in a pass.

  bool tunable() const { return parameters != nullptr; }
};

/// Each is defined in model/traversals/.
namespace traversals {
extern const traversal loop, streamed, overlapped, blocked, temporal, columns, box, custom, indexed;
}  // namespace traversals

}  // namespace rafter
