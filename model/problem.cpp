#include "rafter/model/problem.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {

int64_t checked_product(const std::vector<int64_t>& factors) {
  int64_t product = 1;
  for (const auto factor : factors) {
    if (__builtin_mul_overflow(product, factor, &product) || product > int64_t{1} << 56) {
      throw input_error(fmt::format("the size is too large for any machine: {} overflows",
                                    fmt::join(factors, " x ")));
    }
  }
  return product;
}

int64_t problem::points() const { return checked_product(shape); }

std::array<int64_t, 3> problem::grid() const {
  return to_memory_order<int64_t>({shape[0], shape[1], shape.back()}, kernel.rank, left, 1);
}

reach problem::widest_reach() const {
  reach all;
  for (const auto& r : reaches) {
    for (int d = 0; d < 3; ++d) {
      all.low[d] = std::min(all.low[d], r.low[d]);
      all.high[d] = std::max(all.high[d], r.high[d]);
    }
  }
  return all;
}

reach problem::kept_margin() const {
  if (!stencil() || kernel.edge != edge_rule::keep) return {};
  const auto r = radii_of(kernel, left);
  if (!kernel.column) return {{-r[0], -r[1], -r[2]}, r};
  reach margin = widest_reach();
  margin.low[left ? 2 : 0] = margin.high[left ? 2 : 0] = 0;
  return margin;
}

int64_t problem::elements(int field) const {
  int64_t count = 1;
  for (size_t d = 0; d < shape.size(); ++d)
    count *= (kind(field).along >> d & 1) != 0 ? shape[d] : 1;
  return count;
}

double problem::point_bytes(int first, int last) const {
  if (kinds.empty()) return 1.0 * (last - first) * element_bytes;
  double bytes = 0;
  for (int f = first; f < last; ++f)
    bytes += kinds[f].bytes * static_cast<double>(elements(f)) / static_cast<double>(points());
  return bytes;
}

int64_t problem::footprint_bytes() const {
  if (stated) return stated->footprint_bytes;
  int64_t bytes = table_bytes;
  checked_product({points(), element_bytes, kernel.fields()});
  for (int f = 0; f < kernel.fields(); ++f) bytes += elements(f) * kind(f).bytes;
  return bytes;
}

int64_t problem::allocated_bytes() const {
  if (stated) return stated->allocated_bytes;
  // Steps that leave their inputs alone take turns in the outputs and in a copy of them.
  const int more =
      stored_fields - kernel.reads() + (kernel.steps > 1 ? kernel.outputs : 0) + kernel.scratch;
  const int64_t padding =
      pad + field_pad + (row_pad > 0 ? checked_product({points() / grid()[0], row_pad}) : 0);
  return footprint_bytes() + checked_product({points() + padding, element_bytes, more}) +
         checked_product({padding, element_bytes, kernel.fields()});
}

int64_t problem::tuned(const parameter_key& which) const {
  const auto found = tuning.find(which.name);
  return found == tuning.end() ? which.absent : found->second;
}

std::string problem::storage() const {
  if (stated) return stated->storage;
  if (contiguous() || row_pad > 0) return "SoA";
  return run == 1 ? "AoS" : fmt::format("AoSoA {}", run);
}

std::vector<int64_t> parse_shape(std::string_view text) {
  std::vector<int64_t> shape;
  for (const auto& extent : split(lower_case(text), "x")) {
    shape.push_back(
        parse_integer(extent, fmt::format("each extent of '{}'", text), 1, int64_t{1} << 56));
  }
  checked_product(shape);
  return shape;
}

}  // namespace rafter
