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

int64_t problem::footprint_bytes() const {
  return checked_product({points(), element_bytes, kernel.fields()});
}

int64_t problem::allocated_bytes() const {
  const int arrays = stored_fields + (stencil() ? 0 : kernel.outputs);
  return checked_product({points() + pad, element_bytes, arrays});
}

int64_t problem::tuned(std::string_view name, int64_t absent) const {
  const auto found = tuning.find(name);
  return found == tuning.end() ? absent : found->second;
}

std::string problem::storage() const {
  if (contiguous()) return "SoA";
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
