#include "rafter/benchmarks/support/input_file.hpp"

#include <fmt/format.h>
#include <rapidjson/encodedstream.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "rafter/benchmarks/support/error.hpp"

namespace rafter {
namespace {

struct string_sink {
  using Ch = char;
  std::string text;
  void Put(char c) { text.push_back(c); }
};

/// By RapidJSON, since iconv is a further library on macOS and under conda.
template <class Encoding>
input_file decoded(const input_file& raw) {
  rapidjson::MemoryStream bytes(raw.text.data(), raw.text.size());
  rapidjson::EncodedInputStream<Encoding, rapidjson::MemoryStream> from(bytes);
  string_sink to;
  to.text.reserve(raw.text.size());
  bool valid = true;
  while (valid && from.Peek() != 0)
    valid = rapidjson::Transcoder<Encoding, rapidjson::UTF8<>>::Validate(from, to);
  if (!valid || bytes.Tell() < raw.text.size())
    raw.fail("it is not text in UTF-8; save it as that, a workbook as CSV, or unpack an archive");
  return {raw.name, std::move(to.text)};
}

}  // namespace

void input_file::fail(const std::string& cause) const {
  throw input_error(fmt::format("'{}': {}", name, cause));
}

input_file read_file(const std::string& path, int64_t max_bytes) {
  input_file raw{path, ""};
  std::ifstream file(path, std::ios::binary);
  for (std::array<char, 64 * KiB> piece{}; file;) {
    file.read(piece.data(), piece.size());
    raw.text.append(piece.data(), file.gcount());
    if (std::ssize(raw.text) > max_bytes) raw.fail("it is larger than " + format_bytes(max_bytes));
  }
  if (!file.eof()) raw.fail(std::strerror(errno));
  if (raw.text.starts_with("\xFF\xFE")) return decoded<rapidjson::UTF16LE<char16_t>>(raw);
  if (raw.text.starts_with("\xFE\xFF")) return decoded<rapidjson::UTF16BE<char16_t>>(raw);
  return decoded<rapidjson::UTF8<>>(raw);
}

}  // namespace rafter
