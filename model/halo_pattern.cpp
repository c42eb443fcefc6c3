#include "rafter/model/halo_pattern.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <stdexcept>

namespace rafter {
namespace {

[[noreturn]] void refuse_grid(const std::string& cause) {
  throw std::invalid_argument("rafter::halo: " + cause);
}

/// One dimension of a divided grid.
struct divided_axis {
  std::vector<int64_t> cuts;  ///< Where each part starts, and then the end.
  int64_t width;
  bool periodic;

  /// Ghost cells that one part owns. Both places count from the start of an array.
  struct piece {
    int owner;
    int64_t source, target, length;
  };

  /// A part with its ghost cells, as far as those stand for points of the grid.
  std::pair<int64_t, int64_t> reach_of(int part) const {
    const int64_t low = cuts[part] - width, high = cuts[part + 1] + width;
    return periodic ? std::pair(low, high)
                    : std::pair(std::max<int64_t>(low, 0), std::min(high, cuts.back()));
  }

  std::vector<piece> ghosts_of(int part) const {
    std::vector<piece> pieces;
    const auto [low, high] = reach_of(part);
    for (auto [at, end] : {std::pair(low, cuts[part]), std::pair(cuts[part + 1], high)}) {
      while (at < end) {
        const int64_t inside = (at % cuts.back() + cuts.back()) % cuts.back();
        const auto owner =
            static_cast<int>(std::ranges::upper_bound(cuts, inside) - cuts.begin() - 1);
        const int64_t length = std::min(end - at, cuts[owner + 1] - inside);
        pieces.push_back({owner, inside - cuts[owner] + width, at - cuts[part] + width, length});
        at += length;
      }
    }
    return pieces;
  }
};

std::vector<int64_t> cuts_of(int64_t points, int ranks, const std::vector<int64_t>& parts) {
  std::vector<int64_t> cuts{0};
  for (int r = 0; r < ranks; ++r)
    cuts.push_back(parts.empty() ? share_begin(points, r + 1, ranks) : cuts.back() + parts[r]);
  if (cuts.back() != points || std::ranges::any_of(parts, [](int64_t n) { return n < 1; }))
    refuse_grid(fmt::format("the parts {} must be positive and add up to {}",
                            fmt::join(parts, ", "), points));
  return cuts;
}

}  // namespace

std::array<int, 3> divide_grid(const point3& points, int ranks, std::array<int, 3> fixed,
                               double first_cost) {
  std::vector<int> divisors;
  for (int n = 1; n <= ranks; ++n) {
    if (ranks % n == 0) divisors.push_back(n);
  }
  std::array<int, 3> best{};
  double least = INFINITY;
  for (const int x : divisors) {
    for (const int y : divisors) {
      if (ranks / x % y != 0) continue;
      const std::array counts{x, y, ranks / x / y};
      double surface = 0;
      for (int d = 0; d < 3; ++d) {
        const bool allowed = counts[d] <= points[d] && (fixed[d] == 0 || fixed[d] == counts[d]);
        surface += allowed ? (d == 0 ? first_cost : 1 - 1e-9 * d) * counts[d] /
                                 static_cast<double>(points[d])
                           : INFINITY;
      }
      if (surface >= least) continue;
      least = surface;
      best = counts;
    }
  }
  return best;
}

halo_pattern::halo_pattern(const halo_grid& grid, int own_rank, int rank_count)
    : rank(own_rank), dimensions(static_cast<int>(grid.points.size())), corners(grid.corners) {
  if (dimensions < 2 || dimensions > 3 || std::ranges::min(grid.points) < 1)
    refuse_grid("the grid needs 2 or 3 positive extents");
  if (grid.width < 1) refuse_grid("the width must be at least 1");
  const point3 points{grid.points[0], grid.points[1], dimensions == 3 ? grid.points[2] : 1};
  auto fixed = grid.ranks;
  for (int d = 0; d < 3; ++d) {
    const auto listed = static_cast<int>(grid.parts[d].size());
    if (listed > 0 && fixed[d] != 0 && fixed[d] != listed)
      refuse_grid("'parts' must have as many lengths as 'ranks' says");
    if (listed > 0) fixed[d] = listed;
  }
  ranks = divide_grid(points, rank_count, fixed);
  if (ranks[0] == 0)
    refuse_grid(fmt::format("a grid of {} cannot be divided {}among {} ranks",
                            fmt::join(grid.points, "x"),
                            fixed == std::array<int, 3>() ? "" : "in that way ", rank_count));

  const std::array apart{ranks[1] * ranks[2], ranks[2], 1};
  std::array<divided_axis, 3> axes;
  std::array<int, 3> place{};
  halo_message across{};
  for (int d = 0; d < 3; ++d) {
    axes[d] = {cuts_of(points[d], ranks[d], grid.parts[d]), d < dimensions ? grid.width : 0,
               grid.periodic[d]};
    place[d] = rank / apart[d] % ranks[d];
    first[d] = axes[d].cuts[place[d]];
    across.count[d] = owned[d] = axes[d].cuts[place[d] + 1] - first[d];
    across.begin[d] = axes[d].width;
    extents[d] = owned[d] + 2 * axes[d].width;
  }
  for (int d = 0; d < dimensions; ++d) {
    const auto message = [&](int part, int64_t begin, int64_t length) {
      halo_message m = across;
      m.peer = rank + (part - place[d]) * apart[d];
      m.begin[d] = begin;
      m.count[d] = length;
      return m;
    };
    // The ghost cells reach equally far both ways, so those who send to this rank also need it.
    std::set<int> neighbours;
    for (const auto& piece : axes[d].ghosts_of(place[d])) {
      faces[d].receives.push_back(message(piece.owner, piece.target, piece.length));
      neighbours.insert(piece.owner);
    }
    for (const int part : neighbours) {
      for (const auto& piece : axes[d].ghosts_of(part)) {
        if (piece.owner == place[d])
          faces[d].sends.push_back(message(part, piece.source, piece.length));
      }
    }
    if (!corners) continue;
    const auto [low, high] = axes[d].reach_of(place[d]);
    across.begin[d] = low - first[d] + axes[d].width;
    across.count[d] = high - low;
  }
}

}  // namespace rafter
