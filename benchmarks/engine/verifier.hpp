#pragma once

#include <functional>
#include <optional>
#include <string>

#include "rafter/benchmarks/engine/reference.hpp"
#include "rafter/layouts/layout.hpp"
#include "rafter/model/problem.hpp"

namespace rafter {

/// A stretch of one field in host memory.
struct field_window {
  const void* data;  ///< Holds the element at offset `first`.
  int64_t first;
  field_map map;
};

/// Gives points [begin, end) of a written field. The window lasts until that field's next.
using field_reader = std::function<field_window(int field, int64_t begin, int64_t end)>;

/// Compares every written element, and the sum of one call, with the reference for the inputs of
/// inputs.hpp. It runs on the host, so a fault of a device compiler cannot also blind the check.
std::optional<std::string> compare_with_reference(const problem& task, reference_row reference,
                                                  const field_reader& read, double sum);

}  // namespace rafter
