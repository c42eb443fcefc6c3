#pragma once

#include <functional>
#include <optional>
#include <string>

#include "rafter/benchmarks/engine/grid/fields.hpp"
#include "rafter/benchmarks/engine/kernel/reference.hpp"
#include "rafter/model/problem.hpp"

namespace rafter {

/// A stretch of one field in host memory.
struct field_window {
  field_descriptor field;
  int64_t first = 0;  ///< The offset of the element that its data begins with.

  /// Points [point, point + count).
  void read(int64_t point, int64_t count, double* to) const;
};

/// Gives points [begin, end) of a field. The window lasts until that field's next.
using field_reader = std::function<field_window(int field, int64_t begin, int64_t end)>;

/// Compares every written element, and the sum of one call, with the reference for the inputs of
/// inputs.hpp. It runs on the host, so a fault of a device compiler cannot also blind the check.
std::optional<std::string> compare_with_reference(const problem& task, const kernel_checks& checks,
                                                  const void* object, const field_reader& read,
                                                  double sum);

/// The same for a free-form kernel, whose inputs must be unchanged too. Without a reference,
/// `other` gives the results of its variant in order left.
std::optional<std::string> compare_free_form(const problem& task, const kernel_checks& checks,
                                             const void* object, const field_reader& read,
                                             const field_reader& other);

/// What is wrong with one element.
std::string wrong_element(const problem& task, int field, int64_t point, double found,
                          double expected);

/// Of the arithmetic, or of a narrower field that carries one step's results to the next.
inline double epsilon_of(const problem& task) {
  int floats = 0;
  for (int f = 0; f < task.kernel.fields(); ++f)
    floats += task.kind(f).bytes == 4 && !task.kind(f).integer ? 1 : 0;
  return floats == task.kernel.fields() || (floats > 0 && task.kernel.steps > 1) ? 0x1p-23
                                                                                 : 0x1p-52;
}

}  // namespace rafter
