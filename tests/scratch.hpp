#pragma once

#include <gmock/gmock.h>
#include <rapidjson/document.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "rafter/benchmarks/support/error.hpp"

namespace rafter::testing {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

/// A folder that lasts for one test.
class scratch {
 public:
  scratch() : path_((std::filesystem::temp_directory_path() / "rafter test XXXXXX").string()) {
    if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("no temporary folder");
  }
  scratch(const scratch&) = delete;
  scratch& operator=(const scratch&) = delete;
  ~scratch() { std::filesystem::remove_all(path_); }

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

  std::string write(const std::string& name, const std::string& content) const {
    std::filesystem::create_directories(std::filesystem::path(*this / name).parent_path());
    std::ofstream(*this / name, std::ios::binary) << content;
    return *this / name;
  }

  std::string read(const std::string& name) const {
    std::ostringstream content;
    content << std::ifstream(*this / name).rdbuf();
    return content.str();
  }

  auto entries() const { return std::distance(std::filesystem::directory_iterator(path_), {}); }

 private:
  std::string path_;
};

/// A public sample's path, or "" without RAFTER_SAMPLES_DIR.
inline std::string sample_file(const std::string& name) {
  const char* folder = std::getenv("RAFTER_SAMPLES_DIR");
  return folder == nullptr || *folder == '\0' ? "" : std::string(folder) + "/" + name;
}

/// The message of the input_error that `action` throws.
template <class Action>
std::string refusal(const Action& action) {
  try {
    action();
  } catch (const input_error& error) {
    return error.what();
  }
  return "(accepted)";
}

/// Strictly: a bare NaN is an error.
inline rapidjson::Document parse_json(const std::string& text) {
  rapidjson::Document json;
  if (json.Parse<rapidjson::kParseFullPrecisionFlag>(text.c_str()).HasParseError())
    throw std::runtime_error("not JSON: " + text);
  return json;
}

/// The first line of over 100 columns.
inline std::string too_wide(const std::string& text) {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.size() > 100) return line;
  }
  return "";
}

}  // namespace rafter::testing
