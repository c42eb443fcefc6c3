#include "rafter/benchmarks/support/input_file.hpp"

#include <fmt/format.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/stringbuffer.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "rafter/benchmarks/support/error.hpp"

namespace rafter {
namespace {

struct no_output {
  void Put(char) {}
};

/// By RapidJSON, since iconv is a further library on macOS and under conda. For UTF-8, returns the
/// length of the byte order mark.
template <class Encoding, class Output>
[[gnu::flatten]] size_t decode(const input_file& raw, Output& to) {
  rapidjson::MemoryStream bytes(raw.text.data(), raw.text.size());
  rapidjson::EncodedInputStream<Encoding, rapidjson::MemoryStream> from(bytes);
  const size_t mark = bytes.Tell();
  bool valid = true;
  while (valid && from.Peek() != 0)
    valid = rapidjson::Transcoder<Encoding, rapidjson::UTF8<>>::Validate(from, to);
  if (!valid || bytes.Tell() < raw.text.size())
    raw.fail("it is not text in UTF-8; save it as that, a workbook as CSV, or unpack an archive");
  return mark;
}

template <class Encoding>
input_file converted(const input_file& raw) {
  rapidjson::StringBuffer text;
  decode<Encoding>(raw, text);
  return {raw.name, text.GetString()};
}

}  // namespace

void input_file::fail(const std::string& cause) const {
  throw input_error(fmt::format("'{}': {}", name, cause));
}

input_file read_file(const std::string& path, int64_t max_bytes) {
  input_file raw{path, ""};
  // A pipe has no size.
  std::error_code unknown;
  if (const auto size = std::filesystem::file_size(path, unknown); !unknown)
    raw.text.reserve(std::min<uintmax_t>(size, max_bytes));
  std::ifstream file(path, std::ios::binary);
  for (std::array<char, 64 * KiB> piece{}; file;) {
    file.read(piece.data(), piece.size());
    raw.text.append(piece.data(), file.gcount());
    if (std::ssize(raw.text) > max_bytes) raw.fail("it is larger than " + format_bytes(max_bytes));
  }
  if (!file.eof()) raw.fail(std::strerror(errno));
  if (raw.text.starts_with("\xFF\xFE")) return converted<rapidjson::UTF16LE<char16_t>>(raw);
  if (raw.text.starts_with("\xFE\xFF")) return converted<rapidjson::UTF16BE<char16_t>>(raw);
  no_output only_checked;
  raw.text.erase(0, decode<rapidjson::UTF8<>>(raw, only_checked));
  return raw;
}

}  // namespace rafter
