#include "rafter/benchmarks/measure/repetitions.hpp"

#include <benchmark/benchmark.h>

#include <array>
#include <stdexcept>

namespace rafter {
namespace {

class collector final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const auto& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      auto& r = collected.emplace_back(repetition{run.real_accumulated_time, {}});
      for (const auto& [name, counter] : run.counters) r.values[name] = counter.value;
    }
  }

  std::vector<repetition> collected;
};

/// The library takes its defaults from variables that are meant for other programs. startup.cpp
/// hides those where it can, but for V, which `make V=1` sets.
void override_environment() {
  static std::array<std::string, 9> words{"rafter",
                                          "--v=0",
                                          "--benchmark_out=",
                                          "--benchmark_list_tests=false",
                                          "--benchmark_min_warmup_time=0",
                                          "--benchmark_format=console",
                                          "--benchmark_out_format=json",
                                          "--benchmark_perf_counters=",
                                          "--benchmark_dry_run=false"};
  std::vector<char*> argv(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
  int argc = words.size();
  benchmark::Initialize(&argc, argv.data());
}

}  // namespace

std::vector<repetition> repeat(const std::string& name, int count,
                               const std::function<sample()>& take) {
  const auto body = [&](benchmark::State& state) {
    while (state.KeepRunning()) {
      const sample s = take();
      state.SetIterationTime(s.seconds);
      for (const auto& [counter, value] : s.values) state.counters[counter] = value;
      for (const auto& [counter, amount] : s.amounts)
        state.counters[counter] = {amount, benchmark::Counter::kIsRate};
    }
  };
  override_environment();
  benchmark::ClearRegisteredBenchmarks();
  // One iteration is one of rafter's batches, whose size rafter chooses.
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it.
  benchmark::RegisterBenchmark(name.c_str(), body)
      ->UseManualTime()
      ->Iterations(1)
      ->Repetitions(count)
      ->ReportAggregatesOnly(false);
  collector reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, "all");
  if (std::ssize(reporter.collected) != count)
    throw std::runtime_error("Google Benchmark skipped repetitions");
  return reporter.collected;
}

}  // namespace rafter
