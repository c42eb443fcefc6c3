#include "rafter/benchmarks/support/input_file.hpp"

#include <fmt/format.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "rafter/benchmarks/support/error.hpp"

namespace rafter {
namespace {

struct discarding_sink {
  using Ch = char;
  void Put(char /*c*/) {}
};

struct string_sink {
  using Ch = char;
  std::string& text;
  void Put(char c) { text.push_back(c); }
};

/// By their first bytes, with what to do about each.
void refuse_other_kinds(const input_file& file, std::string_view bytes) {
  for (const auto& [magic, what] :
       {std::pair{"\x1f\x8b", "a gzip archive; unpack it with gunzip"},
        {"\xfd"
         "7zXZ",
         "an xz archive; unpack it"},
        {"\x28\xb5\x2f\xfd", "a zstd archive; unpack it"},
        {"BZh9", "a bzip2 archive; unpack it"},
        {"PK\x03\x04", "a zip archive or a workbook (.xlsx, .ods); unpack it, or save it as CSV"},
        {"\xd0\xcf\x11\xe0", "an Excel workbook (.xls); save it as CSV"},
        {"PAR1", "a Parquet file; save it as CSV"},
        {"%PDF-", "a PDF document; save its table as CSV"},
        {"\x7f"
         "ELF",
         "a program; give a file of its results"},
        {"<!DOCTYPE html", "an HTML page; give the results that it was made from"},
        {"<?xml", "an XML document; give JSON or CSV"}}) {
    if (bytes.starts_with(magic)) file.fail(std::string("it is ") + what);
  }
}

}  // namespace

void input_file::fail(const std::string& cause) const {
  throw input_error(fmt::format("'{}': {}", name, cause));
}

input_file read_file(const std::string& path, int64_t max_bytes) {
  input_file result{path, ""};
  std::ifstream file(path, std::ios::binary);
  std::error_code not_regular;
  const auto size = static_cast<int64_t>(std::filesystem::file_size(path, not_regular));
  std::string bytes;
  bytes.reserve(std::clamp<int64_t>(size, 0, max_bytes));
  for (std::array<char, 64 * KiB> piece{}; file;) {
    file.read(piece.data(), piece.size());
    bytes.append(piece.data(), file.gcount());
    refuse_other_kinds(result, bytes);
    if (std::max<int64_t>(size, std::ssize(bytes)) > max_bytes)
      result.fail("it is larger than " + format_bytes(max_bytes));
  }
  if (!file.eof()) result.fail(std::strerror(errno));

  rapidjson::MemoryStream memory(bytes.data(), bytes.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> stream(memory);
  bool valid = true;
  if (stream.GetType() == rapidjson::kUTF8) {
    // The same check as below, at several times the speed.
    discarding_sink sink;
    rapidjson::MemoryStream rest(bytes.data(), bytes.size());
    while (valid && rest.Peek() != 0) valid = rapidjson::UTF8<>::Validate(rest, sink);
    memory = rest;
    result.text = std::move(bytes.erase(0, stream.HasBOM() ? 3 : 0));
  } else {
    string_sink sink{result.text};
    using transcoder = rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>;
    while (valid && stream.Peek() != 0) valid = transcoder::Transcode(stream, sink);
  }
  if (!valid || memory.src_ != memory.end_) result.fail("it is not text in UTF-8; save it as that");
  return result;
}

}  // namespace rafter
