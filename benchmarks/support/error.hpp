#pragma once

#include <stdexcept>
#include <string>

namespace rafter {

/// Bad usage, bad input or failed output. The message is one line that names the cause.
struct input_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Does `action`, and puts `context` before the message of an input_error from it.
template <class Action>
auto with_context(const std::string& context, const Action& action) {
  try {
    return action();
  } catch (const input_error& error) {
    throw input_error(context + ": " + error.what());
  }
}

/// A wrong result that leaves nothing to report.
struct wrong_result : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace rafter
