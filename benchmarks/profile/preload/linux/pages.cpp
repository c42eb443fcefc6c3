#include "rafter/benchmarks/profile/preload/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <sstream>

namespace rafter::tool::pages {
namespace {

const auto page = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
/// Each takes three of the 65,530 mappings that a process may have.
constexpr int most_set_apart = 2048;
int set_apart = 0;

/// The pages between its first and its last, which it may share.
std::pair<std::uintptr_t, std::uintptr_t> interior(std::uintptr_t address, const allocation& a) {
  return {address / page * page + page, (address + a.bytes - 1) / page * page};
}

/// Linux counts references by mapping, and splits a mapping where the advice changes. This advice
/// concerns only the reading ahead of swapped pages.
void advise_ends(std::uintptr_t address, const allocation& a, int advice) {
  const auto [begin, end] = interior(address, a);
  for (const auto at : {begin - page, end})
    madvise(reinterpret_cast<void*>(at), page, advice);  // NOLINT(performance-no-int-to-ptr)
}

bool clear_refs(char what) {
  return (std::ofstream("/proc/self/clear_refs") << what << std::flush).good();
}

/// A page whose address is still in the TLB would not be marked again.
bool flush_tlb() {
#ifdef __x86_64__
  // Linux flushes all of it when over 33 pages are unmapped.
  void* spare =
      mmap(nullptr, 128 * page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  return spare != MAP_FAILED && munmap(spare, 128 * page) == 0;
#else
  // This also clears the soft-dirty bits, which may cost a fault for each page that is written
  // next.
  return clear_refs('4');
#endif
}

}  // namespace

bool forget_references(allocations& live) {
  for (auto& [address, a] : live) {
    if (a.bytes < 4 * page || a.is_scratch) continue;
    if (!a.set_apart && set_apart >= (a.bytes < 256 * page ? most_set_apart / 2 : most_set_apart))
      continue;
    set_apart += a.set_apart ? 0 : 1;
    a.set_apart = true;
    // Every time, since a freed neighbour may have shared one of these pages.
    advise_ends(address, a, MADV_RANDOM);
  }
  return clear_refs('1') && flush_tlb();
}

std::map<std::uintptr_t, usage> referenced(const allocations& live) {
  std::map<std::uintptr_t, usage> found;
  std::ifstream file("/proc/self/smaps");
  usage* current = nullptr;
  for (std::string line; std::getline(file, line);) {
    const auto kibibytes = [&] { return std::atof(line.c_str() + line.find(':') + 1); };
    if (line[0] < 'A' || line[0] > 'Z') {
      char* rest = nullptr;
      const std::uintptr_t begin = std::strtoull(line.c_str(), &rest, 16);
      const std::uintptr_t end = std::strtoull(rest + 1, nullptr, 16);
      const auto view = holder_of(live, begin);
      const bool inside = view != live.end() && view->second.set_apart &&
                          end <= interior(view->first, view->second).second &&
                          begin >= interior(view->first, view->second).first;
      current = inside ? &found[view->first] : nullptr;
    } else if (current != nullptr && line.starts_with("Referenced:")) {
      current->bytes += 1024 * kibibytes();
    } else if (current != nullptr && line.starts_with("AnonHugePages:")) {
      current->huge = current->huge || kibibytes() > 0;
    } else if (current != nullptr && line.starts_with("Private_Hugetlb:") && kibibytes() > 0) {
      // Such pages have no count of references.
      current->huge = true;
    }
  }
  for (auto& [address, use] : found) {
    const auto& view = live.at(address);
    const auto [begin, end] = interior(address, view);
    use.bytes *= static_cast<double>(view.bytes) / static_cast<double>(end - begin);
  }
  return found;
}

void release(std::uintptr_t address, const allocation& gone) {
  advise_ends(address, gone, MADV_NORMAL);
  --set_apart;
}

double process_age() {
  std::string line;
  std::getline(std::ifstream("/proc/self/stat"), line);
  // The start is the 22nd field, and the second is a name that may hold anything.
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  std::string field;
  for (int i = 2; i < 22; ++i) fields >> field;
  timespec time{};
  if (!fields || clock_gettime(CLOCK_BOOTTIME, &time) != 0) return 0;
  const double started = (std::atof(field.c_str()) + 1) / static_cast<double>(sysconf(_SC_CLK_TCK));
  return std::max(
      0.0, static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec) - started);
}

}  // namespace rafter::tool::pages
