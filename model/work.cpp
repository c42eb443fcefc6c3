#include "rafter/model/work.hpp"

#include <algorithm>

#include "rafter/model/traffic.hpp"

namespace rafter {

int64_t passes(const problem& p) { return ceil_div(p.kernel.steps, p.tuned(keys::depth)); }

bool in_cache(const problem& p, const machine& m) {
  return touched_lines_bytes(p, m) < 2 * m.last_level_bytes();
}

work count_work(const problem& p, const machine& m) {
  if (const auto& s = p.stated)
    return {s->items, s->useful_bytes, s->touched_bytes, s->moved_bytes, s->flops};
  const auto& kernel = p.kernel;
  const double points = p.points();
  const double visits = p.traversal->overlaps ? touched_points(p.shape, p.blocks) : points;
  // One colour needs the other's elements only of the fields that it reads at an offset.
  const double share = 1.0 / kernel.colours;
  double point_bytes = share * p.point_bytes(kernel.inputs, kernel.fields());
  for (int f = 0; f < kernel.reads(); ++f) {
    const bool whole =
        kernel.colours == 1 || p.reaches[f] != reach() || p.kind(f).along != every_dimension;
    point_bytes += (whole ? 1 : share) * p.point_bytes(f, f + 1);
  }
  point_bytes = (point_bytes + p.table_bytes / points) * passes(p);

  double computed = points;
  if (p.stencil() && kernel.edge == edge_rule::keep) {
    computed = 1;
    for (int d = 0; d < 3; ++d)
      computed *= std::max<int64_t>(0, p.grid()[d] - p.kept_margin().span(d));
  }
  return {.items = share * points * kernel.steps,
          .useful_bytes = points * point_bytes,
          .touched_bytes = visits * point_bytes,
          .moved_bytes = (points * p.traversal->traffic(p, m) + p.table_bytes) * passes(p),
          .flops = share * computed * kernel.flops * kernel.steps};
}

double roofline_seconds(const work& w, double bytes_per_second, double flops_per_second) {
  return std::max(w.useful_bytes / bytes_per_second, w.flops / flops_per_second);
}

}  // namespace rafter
