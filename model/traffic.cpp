#include "rafter/model/traffic.hpp"

#include <algorithm>
#include <numeric>

namespace rafter {
namespace {

/// Bytes a point of the lines that hold the stored fields [first, last).
double line_bytes_of(const problem& p, const machine& m, int first, int last) {
  if (first == last || p.contiguous()) return p.point_bytes(first, last);
  if (!p.kinds.empty()) {
    const int unread = p.stored_fields - p.kernel.reads();
    return p.interleaved() ? p.point_bytes(0, p.kernel.reads()) + unread * p.element_bytes
                           : p.point_bytes(first, last);
  }
  // The fields form one stretch in every period. Periods start at multiples of `grain` within a
  // line, each equally often, so a stretch wastes line - grain bytes on average.
  const int64_t run_bytes = p.run * p.element_bytes;
  const int64_t period = run_bytes * p.stored_fields;
  const int64_t grain = std::gcd<int64_t>(period, m.line_bytes);
  const int64_t shift = p.pad * p.element_bytes;
  const int64_t stretch =
      round_up(shift + last * run_bytes, grain) - (shift + first * run_bytes) / grain * grain;
  return static_cast<double>(std::min(period, stretch + m.line_bytes - grain)) / p.run;
}

double output_bytes(const problem& p, const machine& m, double streamed) {
  return p.point_bytes(p.kernel.reads(), p.kernel.fields()) * (m.write_allocate ? 2 - streamed : 1);
}

}  // namespace

int64_t touched_lines_bytes(const problem& p, const machine& m) {
  if (p.stated || p.stencil() || p.contiguous() || !p.kinds.empty()) return p.footprint_bytes();
  const double read = line_bytes_of(p, m, 0, p.kernel.reads());
  return static_cast<int64_t>(p.points() * (read + p.kernel.outputs * p.element_bytes));
}

double pointwise_bytes(const problem& p, const machine& m, double streamed) {
  const double read = line_bytes_of(p, m, 0, p.kernel.reads());
  const double updated = line_bytes_of(p, m, p.kernel.inputs, p.kernel.reads());
  return read + updated + output_bytes(p, m, streamed);
}

double stencil_bytes(const problem& p, const machine& m,
                     const std::function<double(const reach&)>& reads) {
  // A CPU keeps a column's temporary fields in cache.
  const double written =
      output_bytes(p, m, p.tuned(keys::stream)) + (m.gpu ? p.kernel.scratch * p.element_bytes : 0);
  if (!p.interleaved()) {
    double total = p.point_bytes(p.kernel.inputs, p.kernel.reads()) + written;
    for (int f = 0; f < p.kernel.reads(); ++f)
      total += reads(p.reaches[f]) * p.point_bytes(f, f + 1);
    return total;
  }
  // Interleaved fields share lines: all are read as often as any, and written back with any.
  return reads(p.widest_reach()) * line_bytes_of(p, m, 0, p.kernel.reads()) +
         line_bytes_of(p, m, p.kernel.inputs, p.kernel.reads()) + written;
}

}  // namespace rafter
