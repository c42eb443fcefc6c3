#pragma once

#include <stdexcept>

namespace rafter {

/// Bad usage, bad input or failed output. The message is one line that names the cause.
struct input_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A wrong result that leaves nothing to report.
struct wrong_result : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace rafter
