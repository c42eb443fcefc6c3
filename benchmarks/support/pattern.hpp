#pragma once

#include <regex.h>

#include <memory>
#include <string>

namespace rafter {

/// A POSIX extended regular expression. The C library's compiler crashes on some, and takes
/// gigabytes for others, so one past the limits in pattern.cpp is refused first.
class pattern {
 public:
  /// Throws input_error, in which `what` names the option.
  pattern(const std::string& text, const std::string& what);

  bool found_in(const std::string& text) const;

 private:
  std::shared_ptr<regex_t> regex_;
};

}  // namespace rafter
