#include "rafter/benchmarks/measure/measure.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

class collector final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& more) override {
    runs.insert(runs.end(), more.begin(), more.end());
  }

  std::vector<Run> runs;
};

/// The library takes its defaults from variables that are meant for other programs. startup.cpp
/// hides those where it can, but for V, which `make V=1` sets.
void override_environment() {
  static std::array<std::string, 10> words{"rafter",
                                           "--v=0",
                                           "--benchmark_out=",
                                           "--benchmark_list_tests=false",
                                           "--benchmark_min_warmup_time=0",
                                           "--benchmark_format=console",
                                           "--benchmark_out_format=json",
                                           "--benchmark_perf_counters=",
                                           "--benchmark_enable_random_interleaving=false",
                                           "--benchmark_dry_run=false"};
  std::vector<char*> argv(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
  int argc = words.size();
  benchmark::Initialize(&argc, argv.data());
}

/// Each repetition is one of the case's batches.
void register_samples(const case_result& c, bool csv) {
  const int64_t calls = c.error ? 1 : std::max<int64_t>(1, c.batch);
  const auto give = [&c, csv, calls, next = size_t{0}](benchmark::State& state) mutable {
    if (c.error) return state.SkipWithError(c.error->c_str());
    const repetition& r = c.repetitions[next++];
    const double seconds = r.seconds * static_cast<double>(calls);
    while (state.KeepRunningBatch(calls)) state.SetIterationTime(seconds);
    for (const auto* rate : {metric::bytes_per_second, metric::items_per_second}) {
      if (c.has(rate))
        state.counters[rate] = {r.values.at(rate) * seconds, benchmark::Counter::kIsRate};
    }
    // Every row of its CSV must have the first row's counters.
    if (const auto* name = metric::roofline_efficiency; c.has(name) || csv)
      state.counters[name] = c.has(name) ? r.values.at(name) : NAN;
  };
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it.
  benchmark::RegisterBenchmark(c.name.c_str(), give)
      ->UseManualTime()
      ->Iterations(calls)
      ->Repetitions(std::max(1, static_cast<int>(c.repetitions.size())))
      ->ReportAggregatesOnly(false);
}

}  // namespace

std::string google_benchmark_report(const run_result& run, bool csv) {
  override_environment();
  // The library makes its rows, aggregates included, only by running.
  for (const auto& c : run.cases) register_samples(c, csv);
  collector rows;
  if (!run.cases.empty()) benchmark::RunSpecifiedBenchmarks(&rows, "all");
  benchmark::ClearRegisteredBenchmarks();
  benchmark::BenchmarkReporter::Context context;
  context.name_field_width = 10;
  for (auto& row : rows.runs) {
    const case_result& c = run.cases.at(row.family_index);
    row.run_name = {};
    row.run_name.function_name = printable(c.name);
    row.report_label = joined(c.labels, " ");
    row.cpu_accumulated_time = row.real_accumulated_time;
    context.name_field_width = std::max(context.name_field_width, row.benchmark_name().size());
  }
  benchmark::ConsoleReporter console(benchmark::ConsoleReporter::OO_Tabular);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  benchmark::CSVReporter table;
#pragma GCC diagnostic pop
  auto& reporter = csv ? static_cast<benchmark::BenchmarkReporter&>(table) : console;
  std::ostringstream text;
  // The library's facts are of its own build, and its cache sizes are wrong on some chips.
  std::ostringstream unused;
  reporter.SetOutputStream(&text);
  reporter.SetErrorStream(&unused);
  reporter.ReportContext(context);
  if (!rows.runs.empty()) reporter.ReportRuns(rows.runs);
  return text.str();
}

}  // namespace rafter
