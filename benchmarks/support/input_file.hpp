#pragma once

#include <string>

#include "rafter/benchmarks/support/units.hpp"

namespace rafter {

/// A user's text file, in UTF-8.
struct input_file {
  std::string name;
  std::string text;

  /// Throws input_error, with the file's name before the cause.
  [[noreturn]] void fail(const std::string& cause) const;
};

/// Reads UTF-8, or UTF-16 with a byte-order mark. Throws input_error.
input_file read_file(const std::string& path, int64_t max_bytes = MiB);

}  // namespace rafter
