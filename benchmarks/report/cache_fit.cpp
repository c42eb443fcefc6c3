// Whether another tool's arrays fitted the caches, which its log does not say.

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "rafter/benchmarks/core/machine_file.hpp"
#include "rafter/benchmarks/report/inputs.hpp"

namespace rafter {
namespace {

/// Most of today's servers hold half of the first, and two sockets of any hold less than half of
/// the second.
constexpr double surely_cached = 128.0 * MiB;
constexpr double never_cached = 5.0 * GiB;

/// The last-level caches of the catalogue's chip that a device or a label names, or 0.
int64_t published_cache(const std::string& name) {
  auto text = lower_case(name);
  std::replace_if(text.begin(), text.end(), [](unsigned char c) { return !std::isalnum(c); }, ' ');
  const auto words = split(text, " ");
  for (const auto& sheet : known_machines()) {
    const auto parts = split(sheet.name, "-");
    const auto& model = sheet.gpu() ? parts.front() : parts.back();
    // A short word, such as "max", could mean anything.
    if (model.size() >= 4 && model != "ultra" &&
        std::find(words.begin(), words.end(), model) != words.end())
      return sheet.facts().last_level_bytes();
  }
  return 0;
}

}  // namespace

void judge_cache_fit(report_data& all) {
  std::map<size_t, double> undecided;
  for (auto& on : all.platforms) {
    if (on.cache_bytes == 0 && !on.tabulated)
      on.cache_bytes = published_cache(on.device.empty() ? on.label : on.device);
  }
  for (auto& e : all.entries) {
    if (e.imported_arrays == 0) continue;
    const double cache = all.platforms[e.platform].cache_bytes;
    const double bytes = 1.0 * e.field_bytes * e.imported_arrays;
    if (bytes > 0 && bytes < (cache > 0 ? 2 * cache : surely_cached)) {
      e.doubts.emplace_back("in_cache");
    } else if (bytes == 0 || (cache == 0 && bytes < never_cached)) {
      e.doubts.emplace_back("cache_unknown");
      undecided[e.platform] = bytes;
    }
  }
  for (const auto& [platform, bytes] : undecided) {
    all.warnings.push_back(fmt::format("{}: its arrays may have been in cache, since {}.",
                                       all.platforms[platform].label,
                                       bytes == 0 ? "the log does not give their size"
                                                  : "the cache's size is unknown; give it in the "
                                                    "column 'cache' of the --machines table"));
  }
}

}  // namespace rafter
