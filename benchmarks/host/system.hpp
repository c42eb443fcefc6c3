#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "rafter/benchmarks/host/process.hpp"
#include "rafter/model/integers.hpp"

// What POSIX does not offer. linux/ has the answers, and portable/ does without them. `root` is the
// folder below which Linux's files lie.
namespace rafter {

/// What the system and a container allow this process. Empty where they set no limit, or do not
/// say.
struct process_limits {
  std::optional<int64_t> memory_bytes;
  std::optional<double> cpus;
};

/// On Linux: free memory, and control groups of versions 1 and 2.
process_limits read_limits(const std::filesystem::path& root = "/");

/// How long this process's threads have been ready to run while others had their cores; 0 where the
/// system does not say.
double seconds_kept_waiting();

/// The size of the pages that hold most of the mapping around `address`.
int64_t page_bytes_at(const void* address, const std::filesystem::path& root = "/");

/// The id of an Arm chip, or nothing.
std::string soc_id();

/// The file of this program, which was started as `name`, without a folder.
std::filesystem::path own_program(const std::string& name);

}  // namespace rafter
