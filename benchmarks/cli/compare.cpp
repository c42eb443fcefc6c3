#include <filesystem>
#include <future>
#include <memory>

#include "rafter/benchmarks/cli/verdicts.hpp"
#include "rafter/benchmarks/regress/run_comparison.hpp"
#include "rafter/benchmarks/support/error.hpp"

namespace rafter {
namespace {

struct compare_settings {
  std::vector<std::string> paths;
  verdict_settings verdicts;
  bool any_machine = false;
};

comparison compare_paths(const compare_settings& settings) {
  const auto& paths = settings.paths;
  const auto read = [&](const std::string& path) {
    return read_runs(path, settings.verdicts.cpu_time);
  };
  const bool history_alone = paths.size() == 1;
  auto reading = history_alone ? std::future<std::vector<benchmark_run>>()
                               : std::async(std::launch::async, read, paths[1]);
  auto base = read(paths[0]);
  const auto next = history_alone ? take_latest_run(base) : reading.get();
  if (next.empty() && !history_alone)
    throw input_error("'" + paths[1] + "': the folder holds no .json file");
  auto result = compare_runs(base, next, settings.verdicts.threshold, settings.any_machine);
  result.base = paths[0];
  result.next = history_alone ? "The latest run" : paths[1];
  return result;
}

int compare_files(const invocation& call, const compare_settings& settings) {
  const auto& paths = settings.paths;
  std::error_code absent;
  if (paths.size() != 2 && (paths.size() != 1 || !std::filesystem::is_directory(paths[0], absent)))
    throw input_error(
        "compare takes BASE and NEW, each a result file or a folder of them, or one folder with a "
        "history");
  return deliver(call, settings.verdicts, [&] { return compare_paths(settings); });
}

}  // namespace

command compare_command() {
  const auto s = std::make_shared<compare_settings>();
  command c{"compare",
            "Find regressions in saved results of rafter, Google Benchmark or nvbench",
            "  rafter compare base.json new.json\n"
            "  rafter compare history/ new.json --threshold 10% --out summary.md\n"
            "  rafter compare history/ --out history.html",
            {{"runs", "BASE [NEW]",
              "Each a JSON file or a folder of them. A folder alone is a history, whose latest run "
              "is judged",
              [s](const std::string& path) { s->paths.push_back(path); }},
             {"--any-machine", "", "Compare runs even if their CPUs, caches or threads differ",
              [s](const std::string&) { s->any_machine = true; }}},
            [s](const invocation& call) { return compare_files(call, *s); }};
  add_verdict_options(c, s->verdicts);
  c.options.push_back({"--plot", "FILE",
                       "Draw the histories of the worst cases, as .svg, .pdf or .png",
                       [s](const std::string& name) {
                         s->verdicts.plots.emplace_back(format_of_picture(name), output_file(name));
                       }});
  return c;
}

}  // namespace rafter
