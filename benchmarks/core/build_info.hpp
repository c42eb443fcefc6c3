#pragma once

#include <map>
#include <string>

namespace rafter {

struct build_info {
  std::string version;
  std::string commit;
  std::string compiler;
  std::string flags;
  bool debug = false;
  std::map<std::string, std::string> libraries;  ///< Name to version.
};

}  // namespace rafter
