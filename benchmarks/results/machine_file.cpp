#include "rafter/results/machine_file.hpp"

#include <fmt/format.h>
#include <rapidjson/document.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <optional>

#include "rafter/model/error.hpp"
#include "rafter/model/units.hpp"

namespace rafter {

double read_machine_peak(const std::string& path) {
  const auto fail = [&](const std::string& cause) {
    return input_error(fmt::format("machine file '{}': {}", path, cause));
  };
  std::ifstream file(path, std::ios::binary);
  std::string text(MiB + 1, '\0');
  file.read(text.data(), std::ssize(text));
  if (file.gcount() > MiB) throw fail("it is larger than 1 MiB");
  if (!file.eof()) throw fail(std::strerror(errno));

  rapidjson::MemoryStream bytes(text.data(), file.gcount());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> stream(bytes);
  rapidjson::Document json;
  constexpr unsigned flags = rapidjson::kParseIterativeFlag | rapidjson::kParseCommentsFlag |
                             rapidjson::kParseTrailingCommasFlag |
                             rapidjson::kParseNumbersAsStringsFlag;
  if (json.ParseStream<flags, rapidjson::AutoUTF<unsigned>>(stream).HasParseError()) {
    throw fail(fmt::format("not JSON at byte {}: {}", json.GetErrorOffset(),
                           rapidjson::GetParseError_En(json.GetParseError())));
  }

  std::optional<double> peak;
  if (json.IsObject()) {
    for (const auto& member : json.GetObject()) {
      if (lower_case(member.name.GetString()) != "peak_gbps") continue;
      if (peak) throw fail("peak_GBps is given twice");
      if (!member.value.IsString()) throw fail("peak_GBps must be a number");
      peak = parse_bandwidth(member.value.GetString(),
                             fmt::format("machine file '{}': peak_GBps", path));
    }
  }
  if (!peak) throw fail(R"(it needs the datasheet bandwidth, as in {"peak_GBps": 2039})");
  return *peak;
}

}  // namespace rafter
