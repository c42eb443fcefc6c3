#include "rafter/benchmarks/regress/run_times.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "rafter/benchmarks/host/tool_library.hpp"
#include "rafter/benchmarks/profile/preload/timing_record.hpp"

namespace rafter {
namespace {

case_times times_of(const tool::launch_times& record) {
  case_times times;
  const int64_t size = int64_t{1} << record.doublings;
  for (int64_t b = 0; b < tool::launch_times::most_blocks && b * size < record.calls; ++b)
    times.blocks.push_back({std::min(size, record.calls - b * size), record.seconds[b]});
  return times;
}

struct process_times {
  double seconds;
  run_times cases;
};

}  // namespace

int64_t case_times::calls() const {
  int64_t sum = 0;
  for (const auto& b : blocks) sum += b.calls;
  return sum;
}

double case_times::seconds() const {
  double sum = other_seconds;
  for (const auto& b : blocks) sum += b.seconds;
  return sum;
}

void case_times::append(const case_times& later) {
  first = blocks.empty() ? later.first : std::min(first, later.first);
  last = std::max(last, later.last);
  blocks.insert(blocks.end(), later.blocks.begin(), later.blocks.end());
  other_seconds += later.other_seconds;
}

run_times read_run_times(const std::string& folder, double seconds) {
  // A script may start several programs on one rank, one after the other.
  std::map<int, std::multimap<double, process_times>> ranks;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    std::ifstream file(entry.path(), std::ios::binary);
    const auto take = [&](auto& record) {
      return file.read(reinterpret_cast<char*>(&record), sizeof(record)).good();
    };
    tool::timing_record process{};
    if (!take(process)) continue;
    run_times cases{{whole_run, times_of(process.whole)},
                    {outside_kernels, times_of(process.outside)}};
    tool::label_record k{};
    for (int i = 0; i < process.labels && take(k); ++i) {
      if (k.times.calls == 0) continue;
      auto times = times_of(k.times);
      times.first = static_cast<double>(k.first) / static_cast<double>(process.whole.calls);
      times.last = static_cast<double>(k.last + 1) / static_cast<double>(process.whole.calls);
      cases[k.label].append(times);
    }
    ranks[process.rank].emplace(process.began,
                                process_times{process.latest - process.began, std::move(cases)});
  }
  run_times job;
  for (const auto& [rank, processes] : ranks) {
    run_times own;
    double other_seconds = seconds;
    for (const auto& [began, process] : processes) {
      for (const auto& [label, times] : process.cases) own[label].append(times);
      other_seconds -= process.seconds;
    }
    own[whole_run].other_seconds = own[outside_kernels].other_seconds =
        std::max(0.0, other_seconds);
    for (const auto& [label, times] : own) {
      auto& kept = job.try_emplace(label, times).first->second;
      // Outside the kernels, all ranks but the slowest also wait for it.
      if ((times.seconds() > kept.seconds()) != (label == outside_kernels)) kept = times;
    }
  }
  return job;
}

void give_readable_names(std::array<run_times, 2>& runs) {
  const auto function_of = [](const std::string& label) {
    return label.substr(0, label.find(tool::number_mark));
  };
  std::map<std::string, std::array<int, 2>> lambdas;
  for (const size_t side : {0, 1}) {
    for (const auto& entry : runs[side])
      lambdas[function_of(entry.first)][side] += function_of(entry.first) != entry.first ? 1 : 0;
  }
  for (auto& run : runs) {
    run_times named;
    for (const auto& [label, times] : run) {
      const auto [base, next] = lambdas[function_of(label)];
      named[readable_label(label, base == next && base > 1)].append(times);
    }
    run = std::move(named);
  }
}

}  // namespace rafter
