#include "rafter/benchmarks/engine/runtime/launch_plan.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter::detail {
namespace {

std::string extents_text(const std::array<int64_t, 4>& extents, int rank) {
  std::vector<std::string> parts;
  parts.reserve(rank);
  for (int d = 0; d < rank; ++d)
    parts.push_back(extents[d] < 0 ? "any" : std::to_string(extents[d]));
  return joined(parts, " x ");
}

}  // namespace

void launch_grid::refuse(const std::string& cause) const {
  throw std::invalid_argument("rafter::launch: " + std::string(kernel.name) + ": " + cause);
}

std::string launch_grid::name_of(int f) const {
  const auto text = label(f);
  return "field " + std::to_string(f) + (text.empty() ? "" : " ('" + text + "')");
}

void launch_grid::take(std::span<const placed_field> all, int whole) {
  extents = all[whole].extents;
  for (int f = 0; f < kernel.fields(); ++f) {
    fields[f] = all[f].descriptor;
    for (int d = 0; d < rank; ++d) {
      if (all[f].extents[d] < 0 || all[f].extents[d] == extents[d]) continue;
      refuse(name_of(f) + " has the extents " + extents_text(all[f].extents, rank) + ", but " +
             name_of(whole) + " has " + extents_text(extents, rank));
    }
  }
  std::fill(extents.begin() + rank, extents.end(), 0);
  swept.end = extents;
}

void launch_grid::limit(const interior& inside) {
  if (inside.depth < 0) refuse("interior takes a depth of 0 or more");
  for (int d = 0; d < rank; ++d) {
    swept.begin[d] = inside.depth;
    swept.end[d] = extents[d] - inside.depth;
  }
  swept.given = true;
}

void launch_grid::limit(const box& part) {
  if (part.low.rank != rank || part.high.rank != rank)
    refuse("each corner of the box needs " + rafter::counted(rank, "coordinate"));
  for (int d = 0; d < rank; ++d) {
    if (part.low.at[d] >= 0 && part.low.at[d] <= part.high.at[d] && part.high.at[d] <= extents[d])
      continue;
    refuse("in dimension " + std::to_string(d) + " the box goes from " +
           std::to_string(part.low.at[d]) + " to " + std::to_string(part.high.at[d]) +
           ", but the grid from 0 to " + std::to_string(extents[d]));
  }
  swept.begin = part.low.at;
  swept.end = part.high.at;
  swept.given = true;
}

void launch_grid::limit(const colour& chosen) {
  swept.colour = chosen.parity;
  for (int d = 0; d < rank - (kernel.horizontal ? 1 : 0) && kernel.colours > 1 &&
                  kernel.edge == edge_rule::periodic;
       ++d) {
    if (extents[d] % 2 == 1 && extents[d] > 1 && swept.begin[d] == 0 && swept.end[d] == extents[d])
      refuse("two colours on a periodic grid need even extents, not " +
             extents_text(extents, rank));
  }
}

bool launch_grid::is_empty() const {
  for (int d = 0; d < rank; ++d) {
    if (swept.begin[d] >= swept.end[d]) return true;
  }
  return false;
}

bool launch_grid::is_left(int f) const {
  // The stride of an extent of 1 means nothing.
  const auto& step = fields[f].step;
  return extents[rank - 1] == 1 || (extents[0] > 1 && step[0] <= step[rank - 1]);
}

std::optional<field_store> launch_grid::as_layout(int first, int count, bool left,
                                                  bool interleaved) const {
  const int fastest = left ? 0 : rank - 1;
  const int64_t stride = interleaved && count > 0 ? fields[first].step[fastest] : 1;
  field_store store;
  int64_t points = 1;
  for (int f = 0; f < count; ++f) {
    const field_descriptor& field = fields[first + f];
    points = 1;
    for (int i = 0; i < rank; ++i) {
      const int d = left ? i : rank - 1 - i;
      if (field.run > 0 || (extents[d] > 1 && field.step[d] != points * stride))
        return std::nullopt;
      points *= extents[d];
    }
    store.allocation[f] = field.data;
    if (interleaved && (stride < count || field.data != static_cast<char*>(store.allocation[0]) +
                                                            f * field.element_bytes))
      return std::nullopt;
  }
  store.map = interleaved ? field_map{1, stride, 1, points * stride, 1}
                          : field_map{points, points, 0, points, count};
  return store;
}

}  // namespace rafter::detail
