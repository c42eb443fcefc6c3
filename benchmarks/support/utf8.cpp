#include "rafter/benchmarks/support/utf8.hpp"

#include <array>
#include <bit>

namespace rafter {
namespace {

/// The length of the character that begins the text, or 0 if there is none.
size_t character_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const size_t length = std::countl_one(lead);
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  unsigned code = lead & (0x7FU >> length);
  for (const char c : text.substr(1, length - 1)) {
    if ((c & 0xC0) != 0x80) return 0;
    code = code << 6 | (c & 0x3FU);
  }
  constexpr std::array least{0x80U, 0x800U, 0x10000U};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= least[length - 2] && code <= 0x10FFFF && !surrogate ? length : 0;
}

}  // namespace

std::string valid_utf8(std::string_view bytes) {
  std::string text;
  size_t copied = 0;
  for (size_t i = 0; i < bytes.size();) {
    if (const size_t length = character_length(bytes.substr(i))) {
      i += length;
      continue;
    }
    const auto byte = static_cast<unsigned char>(bytes[i]);
    text += bytes.substr(copied, i - copied);
    text += {static_cast<char>(0xC0 | byte >> 6), static_cast<char>(0x80 | (byte & 0x3F))};
    copied = ++i;
  }
  return text += bytes.substr(copied);
}

}  // namespace rafter
