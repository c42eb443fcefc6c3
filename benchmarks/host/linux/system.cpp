#include "rafter/benchmarks/host/system.hpp"

#include <sys/resource.h>

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {
namespace fs = std::filesystem;

/// The `index`-th word of a file, if it is a positive number. "max" and -1 mean no limit.
std::optional<int64_t> number_in(const fs::path& path, int index = 0) {
  std::ifstream file(path);
  int64_t value = 0;
  for (int i = 0; i <= index; ++i) file >> value;
  return file && value > 0 ? std::optional(value) : std::nullopt;
}

template <class T>
void tighten(std::optional<T>& limit, std::optional<T> other) {
  if (other) limit = std::min(limit.value_or(*other), *other);
}

std::optional<double> ratio(std::optional<int64_t> quota, std::optional<int64_t> period) {
  return quota && period ? std::optional(static_cast<double>(*quota) / *period) : std::nullopt;
}

void apply_group(const fs::path& group, process_limits& limits) {
  tighten(limits.memory_bytes, number_in(group / "memory.max"));
  tighten(limits.memory_bytes, number_in(group / "memory.limit_in_bytes"));
  tighten(limits.cpus, ratio(number_in(group / "cpu.max"), number_in(group / "cpu.max", 1)));
  tighten(limits.cpus,
          ratio(number_in(group / "cpu.cfs_quota_us"), number_in(group / "cpu.cfs_period_us")));
}

}  // namespace

process_limits read_limits(const fs::path& root) {
  process_limits limits;
  std::ifstream memory(root / "proc/meminfo");
  for (std::string word; memory >> word;) {
    if (int64_t kib = 0; word == "MemAvailable:" && memory >> kib) limits.memory_bytes = kib * KiB;
  }

  // A limit may be set on any group from the root down to the process's own.
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const auto parts = split(line, ":");
    if (parts.size() < 3) continue;
    auto group = root / "sys/fs/cgroup" / parts[1];
    apply_group(group, limits);
    for (const auto& name : fs::path(parts[2]).relative_path()) apply_group(group /= name, limits);
  }

  if (rlimit address_space{};
      getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur != RLIM_INFINITY) {
    tighten(limits.memory_bytes, std::optional<int64_t>(address_space.rlim_cur));
  }
  return limits;
}

double seconds_kept_waiting() {
  double nanoseconds = 0;
  std::error_code absent;
  for (const auto& thread : fs::directory_iterator("/proc/self/task", absent))
    nanoseconds += number_in(thread.path() / "schedstat", 1).value_or(0);
  return nanoseconds / 1e9;
}

int64_t page_bytes_at(const void* address, const fs::path& root) {
  std::ifstream mappings(root / "proc/self/smaps");
  const auto wanted = reinterpret_cast<std::uintptr_t>(address);
  bool inside = false;
  int64_t resident = 0;
  for (std::string line; std::getline(mappings, line);) {
    char* end = nullptr;
    const auto begin = std::strtoull(line.c_str(), &end, 16);
    if (*end == '-') inside = begin <= wanted && wanted < std::strtoull(end + 1, nullptr, 16);
    if (inside && line.starts_with("Rss:")) resident = std::strtoll(line.c_str() + 4, nullptr, 10);
    if (inside && line.starts_with("AnonHugePages:") &&
        2 * std::strtoll(line.c_str() + 14, nullptr, 10) > resident)
      return number_in(root / "sys/kernel/mm/transparent_hugepage/hpage_pmd_size")
          .value_or(2 * MiB);
  }
  return sysconf(_SC_PAGESIZE);
}

std::string soc_id() {
  std::string id;
  std::ifstream("/sys/devices/soc0/soc_id") >> id;
  return id;
}

fs::path own_program(const std::string& /*name*/) { return "/proc/self/exe"; }

}  // namespace rafter
