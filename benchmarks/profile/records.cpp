#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>

#include "rafter/benchmarks/host/tool_library.hpp"
#include "rafter/benchmarks/profile/observations.hpp"
#include "rafter/benchmarks/profile/profiled_run.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

template <class Record>
bool read_record(std::istream& from, Record& to) {
  return from.read(reinterpret_cast<char*>(&to), sizeof(to)).good();
}

template <size_t Size>
std::string text_of(const char (&field)[Size]) {
  return {field, strnlen(field, Size)};
}

std::string explain(tool::obstacle why) {
  const std::string no_windows = "Flops, access patterns and findings are absent, because ";
  const std::array<std::string, 5> reasons{
      "", "Bytes and flops are absent, because this system does not show which pages are used.",
      no_windows + "rafter reads instructions only on Linux, on x86-64 with AVX.",
      no_windows + "the program ran under a debugger.",
      no_windows + "this system forbids the executable memory that they need."};
  return reasons[std::min(static_cast<size_t>(why), reasons.size() - 1)];
}

/// By their kernels. The last may be cut short, if the program was killed.
template <class Head, class View>
auto read_observations(const std::string& path) {
  std::map<int, std::vector<observation<Head, View>>> all;
  std::ifstream file(path, std::ios::binary);
  for (Head head{}; read_record(file, head);) {
    observation<Head, View> next{head, {}};
    for (View view{}; std::ssize(next.of_views) < head.views && read_record(file, view);)
      next.of_views.push_back(view);
    if (file) all[head.kernel].push_back(std::move(next));
  }
  return all;
}

void add_kernels(rank_totals& rank, std::istream& file, const std::string& path, int count) {
  auto samples =
      read_observations<tool::sample_record, tool::view_pages>(path + tool::samples_ending);
  auto windows =
      read_observations<tool::window_record, tool::view_use>(path + tool::windows_ending);
  std::map<std::string, kernel_totals> kernels;
  tool::kernel_record k{};
  for (int slot = 0; slot < count && read_record(file, k); ++slot) {
    if (k.calls == 0) continue;
    if ((k.marks & tool::region) == 0) {
      kernels[text_of(k.label)].add(estimate_totals(k, samples[slot], windows[slot], rank.threads));
      continue;
    }
    const auto name = printable(text_of(k.label).erase(0, 1));
    auto& sum = rank.regions[name];
    sum = {name, sum.calls + static_cast<double>(k.calls), sum.seconds + k.seconds,
           sum.kernel_seconds + k.kernel_seconds};
  }
  for (const auto& [label, totals] : kernels) {
    const auto second = label.substr(0, label.find(tool::number_mark)) + tool::number_mark + '2';
    rank.kernels[readable_label(label, kernels.contains(second))].add(totals);
  }
}

}  // namespace

std::vector<rank_totals> read_records(const std::string& folder) {
  std::map<int, rank_totals> ranks;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    std::ifstream file(entry.path(), std::ios::binary);
    tool::process_record process{};
    if (entry.path().extension() != tool::record_ending || !read_record(file, process)) continue;
    auto& rank = ranks[process.rank];
    rank.host = text_of(process.host);
    rank.threads = std::max(rank.threads, process.threads);
    rank.seconds += std::max(0.0, process.seconds - process.added_seconds);
    rank.added_seconds += process.added_seconds;
    if (process.missing != tool::obstacle::none) rank.missing = explain(process.missing);
    add_kernels(rank, file, entry.path(), process.kernels);
  }
  std::vector<rank_totals> all;
  all.reserve(ranks.size());
  for (auto& entry : ranks) all.push_back(std::move(entry.second));
  return all;
}

}  // namespace rafter
