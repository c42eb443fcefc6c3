
#include <fmt/format.h>

#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

std::string with_entities(const std::string& text, std::string_view special) {
  std::string result;
  for (const char c : printable(text)) {
    if (special.find(c) == std::string_view::npos) {
      result += c;
    } else {
      result += c == '<'   ? "&lt;"
                : c == '>' ? "&gt;"
                : c == '&' ? "&amp;"
                           : fmt::format("&#{};", int{c});
    }
  }
  return result;
}

}  // namespace

std::string xml_text(const std::string& text) { return with_entities(text, "<>&\"'"); }

std::string markdown_code(const std::string& text) {
  if (text.find_first_of("`|<>\\") == std::string::npos)
    return text.empty() ? "" : '`' + printable(text) + '`';
  return "<code>" + with_entities(text, "<>&`|\\*_[]~!$") + "</code>";
}

}  // namespace rafter
