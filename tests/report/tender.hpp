#pragma once

#include "cli/commands.hpp"
#include "rafter/benchmarks/core/result_file.hpp"
#include "rafter/benchmarks/host/build.hpp"
#include "rafter/benchmarks/measure/case_record.hpp"

namespace rafter::testing {

/// Made-up runs of the real suite's cases, which keep every rule.
class Tender : public Commands {
 protected:
  /// On two cores, every case moves `speed` times 50 GB/s, and a load takes 100 ns over `speed`.
  static run_result suite_run(double speed = 1, const std::string& host = "node") {
    static const run_result unit = [] {
      run_result run{.build = describe_build(), .suite = suite_facts{"procurement", true}};
      run.build.commit = replaced(run.build.commit, "-dirty", "");
      auto& on = run.platforms.emplace_back(platform{
          "openmp", "", example_cpu(), "rafter", {{{"memory", "copy", 100e9}}, 2e12, 1e12}});
      on.cores = on.capacity = 2;
      on.socket_numbers = {0};
      selection chosen{.axes = {{"backend", builtin_cases().backends.back()}}};
      chosen.procurement = true;
      chosen.threads = 2;
      for (const auto& c : select(builtin_cases(), chosen).cases) {
        const problem task = plan(c, on.facts);
        work w = count_work(task, on.facts);
        if (w.useful_bytes == 0) w.items = 1;
        const double seconds = w.useful_bytes > 0 ? w.useful_bytes / 50e9 : 100e-9;
        auto own = with_counters(seconds, 100e9, task, w, on);
        for (const auto& [name, amount] : own.amounts) own.values[name] = amount / seconds;
        auto& result = run.cases.emplace_back(describe_case(c, task, on.facts));
        result.repetitions.assign(9, {seconds, own.values});
        result.batch = static_cast<int64_t>(0.01 / seconds) + 1;
      }
      return run;
    }();
    run_result run = unit;
    run.platforms[0].host = host;
    for (auto& c : run.cases) speed_up(c, speed);
    return run;
  }

  static void speed_up(repetition& sample, double factor) {
    sample.seconds /= factor;
    for (auto& [name, value] : sample.values)
      value *= metric_named(name).samples == over_samples::rate ? factor : 1;
  }
  static void speed_up(case_result& c, double factor) {
    for (auto& sample : c.repetitions) speed_up(sample, factor);
  }

  /// As many copies of its platform as there are hosts, each as fast as `speeds` says.
  static run_result on_ranks(run_result run, const std::vector<std::string>& hosts,
                             const std::vector<double>& speeds) {
    std::vector each(hosts.size(), run.platforms[0]);
    for (size_t r = 0; r < hosts.size(); ++r) each[r].host = hosts[r];
    run.platforms[0] = combine_ranks(each);
    for (auto& c : run.cases) {
      c.footprint_bytes *= std::ssize(hosts);
      for (auto& sample : c.repetitions) {
        for (const double speed : speeds) sample.rank_seconds.push_back(sample.seconds / speed);
        speed_up(sample, std::ranges::min(speeds));
        for (auto& [name, value] : sample.values) {
          if (metric_named(name).ranks == over_ranks::sum && c.family != "latency")
            value *= static_cast<double>(hosts.size());
        }
      }
    }
    return run;
  }

  std::string saved(const std::string& name, const run_result& run) {
    return folder.write(name + ".json", to_json(run));
  }

  const rapidjson::Value& answer(std::vector<std::string> words, int status = 0) {
    words.insert(words.end(), {"--format", "json"});
    if (call(words) != status) throw std::runtime_error(err + out.substr(0, 2000));
    return json = parse_json(out);
  }

  rapidjson::Document json;
};

}  // namespace rafter::testing
