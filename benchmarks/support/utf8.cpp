#include "rafter/benchmarks/support/utf8.hpp"

#include <rapidjson/memorystream.h>
#include <rapidjson/stringbuffer.h>

namespace rafter {

std::string valid_utf8(std::string_view bytes) {
  rapidjson::StringBuffer text;
  while (!bytes.empty()) {
    rapidjson::MemoryStream rest(bytes.data(), bytes.size());
    unsigned code = 0;
    const bool valid = rapidjson::UTF8<>::Decode(rest, &code);
    rapidjson::UTF8<>::Encode(text, valid ? code : static_cast<unsigned char>(bytes[0]));
    bytes.remove_prefix(valid ? rest.Tell() : 1);
  }
  return {text.GetString(), text.GetSize()};
}

}  // namespace rafter
