#include "rafter/benchmarks/host/tool_library.hpp"

#include <cxxabi.h>

#include "rafter/benchmarks/host/system.hpp"
#include "rafter/benchmarks/profile/preload/record.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {

std::string find_tool_library(const std::string& program) {
  namespace fs = std::filesystem;
  const std::string name = "librafter_tool.so";
  std::error_code absent;
  // An installed rafter may be started by a loader, which the system then takes for the program.
  const auto folder =
      fs::canonical(
          program.find('/') != std::string::npos ? fs::path(program) : own_program(program), absent)
          .parent_path();
  const char* given = std::getenv("RAFTER_TOOL_LIBRARY");
  for (const auto& path : given != nullptr
                              ? std::vector<fs::path>{given}
                              : std::vector{folder / name, folder / "../lib/rafter" / name}) {
    if (fs::is_regular_file(path, absent)) return fs::canonical(path);
  }
  throw input_error("cannot find " + name +
                    ", which is built and installed with the program rafter; set "
                    "RAFTER_TOOL_LIBRARY to its path");
}

variables loading_tool(const std::string& library) {
  return {{"KOKKOS_TOOLS_LIBS", library},
          {"KOKKOS_PROFILE_LIBRARY", std::nullopt},
          {"KOKKOS_TOOLS_ARGS", std::nullopt}};
}

std::string readable_label(const std::string& label, bool numbered) {
  if (const auto mark = label.find(tool::number_mark); mark != std::string::npos)
    return printable(label.substr(0, mark) + (numbered ? " #" + label.substr(mark + 1) : ""));
  auto parts = split(label, "/");
  for (auto& part : parts) {
    // A short label such as "f" is a mangled type too.
    const bool may_be_type = parts.size() <= 2 && part.find_first_of("*ZN123456789") == 0;
    char* name = may_be_type ? abi::__cxa_demangle(part.c_str() + (part[0] == '*' ? 1 : 0), nullptr,
                                                   nullptr, nullptr)
                             : nullptr;
    if (name == nullptr) return label.empty() ? "(no label)" : printable(label);
    part = name;
    std::free(name);
  }
  return printable(joined(parts, "/"));
}

}  // namespace rafter
