#include "rafter/benchmarks/support/pattern.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/format.h>
#include <pcre2.h>

#include <array>

#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {

pattern::pattern(const std::string& text, const std::string& what)
    : origin_(fmt::format("{} '{}'", what, shortened(text, 200))) {
  int error = 0;
  size_t offset = 0;
  code_.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(),
                            PCRE2_DOTALL | PCRE2_DOLLAR_ENDONLY, &error, &offset, nullptr),
              pcre2_code_free);
  if (!code_) fail("is not a regular expression", error);
}

bool pattern::found_in(const std::string& text) const {
  // This matcher never backtracks, so "(.*)*x" takes no exponential time.
  std::array<int, 8192> states;
  auto* match = pcre2_match_data_create(1, nullptr);
  const int result =
      pcre2_dfa_match(code_.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), 0,
                      PCRE2_DFA_SHORTEST, match, nullptr, states.data(), states.size());
  pcre2_match_data_free(match);
  if (result < PCRE2_ERROR_NOMATCH) fail("is too complex", result);
  return result >= 0;
}

void pattern::fail(const char* verdict, int error) const {
  std::array<PCRE2_UCHAR, 128> cause{};
  pcre2_get_error_message(error, cause.data(), cause.size());
  throw input_error(
      fmt::format("{} {}: {}", origin_, verdict, reinterpret_cast<const char*>(cause.data())));
}

}  // namespace rafter
