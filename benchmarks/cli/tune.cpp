#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "rafter/benchmarks/cli/options.hpp"
#include "rafter/benchmarks/cli/progress.hpp"
#include "rafter/benchmarks/host/interrupt.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/output_file.hpp"
#include "rafter/benchmarks/tune/space_file.hpp"
#include "rafter/benchmarks/tune/tuner.hpp"

namespace rafter {
namespace {

struct tune_settings {
  selection chosen;
  start_options start;
  tune_options search;
  std::string file;
  output_format format = output_format::table;
};

std::vector<tuned_case> saved_searches(const std::string& path) {
  const bool any = std::filesystem::is_regular_file(path) && !std::filesystem::is_empty(path);
  return any ? read_tuning(path) : std::vector<tuned_case>{};
}

/// Reads the file again, since another command may have saved to it meanwhile.
void save_searches(const output_file& file, const std::vector<tuned_case>& searched) {
  file.update([&] {
    auto all = saved_searches(file.name());
    for (const auto& c : searched) merge_search(all, c);
    return to_t4(std::move(all));
  });
}

int tune_selection(const invocation& call, tune_settings& settings) {
  ranks::require_alone("tune");
  if (settings.file.empty()) throw input_error("tune needs --out FILE, to save its results in");
  const output_file file(settings.file);
  const auto earlier = saved_searches(settings.file);
  settle_threads(call, settings.chosen, settings.start);
  if (std::ranges::any_of(settings.chosen.axes,
                          [](const auto& given) { return is_site(given.first); }))
    throw input_error("tune takes one number for --threads, and no NUMA nodes");
  auto cases = select_cases(call, settings.chosen).cases;
  std::erase_if(cases, [](const auto& c) {
    return !c.outline.traversal->tunable() || c.outline.where != site();
  });
  if (cases.empty())
    throw input_error(
        "no selected case has parameters to tune: only the tuned, blocked and temporal loops do");

  settings.start.warn = warning_printer(call);
  const devices on(call.kernels, settings.start,
                   chosen_backends(call.kernels, settings.chosen.axes));
  catch_interrupts();
  std::vector<tuned_case> searched;
  try {
    progress bar(call.err, static_cast<size_t>(std::ceil(settings.search.budget_seconds)));
    double saved = -2;
    settings.search.progress = [&](double seconds, const tuned_case& c) {
      // Even a killed search loses little.
      if (seconds < saved + 2) return;
      saved = seconds;
      bar.show(static_cast<size_t>(seconds), fmt::format("s, {} of {} configurations timed: {}",
                                                         c.trials.size(), c.candidates, c.name));
      if (file.replaceable()) save_searches(file, searched);
    };
    tune_cases(on, cases, settings.search, earlier, searched);
  } catch (const std::exception&) {
    if (!searched.empty()) save_searches(file, searched);
    throw;
  }
  save_searches(file, searched);
  print(call, tuning_output(searched), settings.format);
  if (interruption() != 0) return killed_by_signal + interruption();
  const auto wrong = [](const tuned_case& c) {
    return std::ranges::any_of(c.trials, [](const trial& t) { return !t.error.empty(); });
  };
  return std::ranges::any_of(searched, wrong) ? finding : fine;
}

}  // namespace

command tune_command() {
  const auto s = std::make_shared<tune_settings>();
  command c{
      "tune",
      "Search for the fastest tuning parameters, such as tile sizes",
      "  rafter tune stencil/star7 --budget 30s --out tuned.json\n"
      "  rafter run stencil/star7 --tuned tuned.json",
      {{"--out", "FILE", "Save the results here, in Kernel Tuner's T4 format, or resume from them",
        stored_in(s->file), "Options", true},
       {"--budget", "TIME", "Time limit for all cases together (default: 30s)",
        [s](const std::string& text) {
          s->search.budget_seconds = parse_seconds(text, "--budget");
        }},
       {"--strategy", "NAME", "learn (Bayesian optimisation, the default), random or exhaustive",
        [s](const std::string& text) {
          s->search.kind = static_cast<strategy_kind>(
              one_of(text, "--strategy", {"exhaustive", "random", "learn"}));
        }},
       integer_option("--seed", "Random seed for the order of the trials (default: 1)",
                      s->search.seed, 0, INT64_MAX),
       {"--space", "FILE", "Narrow the search with a file in Kernel Tuner's T1 format",
        [s](const std::string& name) { s->search.narrower = read_space(name); }}},
      [s](const invocation& call) { return tune_selection(call, *s); }};
  add_selection_options(c, s->chosen);
  add_format_option(c, s->format);
  return c;
}

}  // namespace rafter
