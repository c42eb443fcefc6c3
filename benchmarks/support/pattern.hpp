#pragma once

#include <memory>
#include <string>

struct pcre2_real_code_8;

namespace rafter {

/// A regular expression as `grep -P` takes it, but without back-references. Errors throw
/// input_error, in which `what` names the option.
class pattern {
 public:
  pattern(const std::string& text, const std::string& what);

  bool found_in(const std::string& text) const;

 private:
  [[noreturn]] void fail(const char* verdict, int error) const;

  std::string origin_;
  std::shared_ptr<pcre2_real_code_8> code_;
};

}  // namespace rafter
