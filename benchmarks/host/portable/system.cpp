#include "rafter/benchmarks/host/system.hpp"

#include <unistd.h>

#include "rafter/benchmarks/host/startup.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {

process_limits read_limits(const std::filesystem::path& /*root*/) { return {}; }

double seconds_kept_waiting() { return 0; }

int64_t page_bytes_at(const void* /*address*/, const std::filesystem::path& /*root*/) {
  return sysconf(_SC_PAGESIZE);
}

std::string soc_id() { return {}; }

std::filesystem::path own_program(const std::string& name) {
  for (const auto& folder : split(variable_text("PATH"), ":")) {
    auto path = std::filesystem::path(folder) / name;
    if (access(path.c_str(), X_OK) == 0) return path;
  }
  return name;
}

void reveal_hidden_variables() {}
original_cpus::original_cpus() = default;
original_cpus::~original_cpus() = default;

}  // namespace rafter
