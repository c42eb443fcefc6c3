#include <algorithm>
#include <memory>

#include "rafter/benchmarks/cli/measuring.hpp"
#include "rafter/benchmarks/core/curves.hpp"
#include "rafter/benchmarks/core/family.hpp"
#include "rafter/benchmarks/core/machine_file.hpp"
#include "rafter/benchmarks/core/result_file.hpp"
#include "rafter/benchmarks/core/sustained.hpp"
#include "rafter/benchmarks/measure/measure.hpp"
#include "rafter/benchmarks/predict/predict.hpp"
#include "rafter/benchmarks/ranks/synchronised.hpp"
#include "rafter/benchmarks/results/run_text.hpp"
#include "rafter/benchmarks/select/procurement.hpp"
#include "rafter/benchmarks/support/error.hpp"

namespace rafter {
namespace {

using run_renderer = std::string (*)(const run_result&);

struct run_settings {
  selection chosen;
  measure_settings measuring;
  bool predict = false;
  output_format format = output_format::table;
  std::vector<std::string> files;
  std::vector<std::string> plots;

  // What only Google Benchmark's flags set.
  bool list = false;
  run_renderer printer = nullptr;
  std::string library_file;
  run_renderer library_writer = nullptr;
  std::map<std::string, std::string> context;
};

constexpr run_renderer run_json = to_json;

run_result predicted(const invocation& call, std::vector<benchmark_case> cases,
                     const run_settings& settings) {
  refuse_with(
      "--predict", call,
      {"--threads", "--peak", "--repetitions", "--backend", "--tuned", "--cpu-node",
       "--memory-node", "--plot", "--duration", "--benchmark_repetitions", "--benchmark_min_time"});
  const auto& name = settings.measuring.machine;
  if (!name)
    throw input_error("--predict needs --machine: see 'rafter machine --list' for the known ones");
  const auto unknown = std::erase_if(cases, [](const auto& c) {
    return !c.source->has_points() || c.source->holds_views || c.outline.where != site();
  });
  const std::string gap =
      "the models do not predict sparse, spmv, halo, latency, transfer, kernels that hold views, "
      "scaling or "
      "NUMA nodes";
  if (cases.empty()) throw input_error(gap);
  if (unknown > 0) call.err << "rafter: some cases are skipped: " << gap << '\n';
  return predict(call.kernels, cases, read_machine(*name));
}

/// Time comes first, and then scaling.
std::vector<chart> charts_of(const run_result& run) {
  std::vector<chart> charts;
  if (const auto rates = sustained_rates(cases_of(run), run.duration_seconds); !rates.empty())
    charts.push_back(sustained_chart(rates));
  if (const auto curves = scaling_curves(cases_of(run)); !curves.empty())
    charts.push_back(scaling_chart(curves));
  if (const auto curves = latency_curves(cases_of(run)); !curves.empty()) {
    const platform& on = run.platforms[curves.front().cases.front()->platform];
    charts.push_back(latency_chart(curves, on.ranks.empty() ? &on.facts : &on.ranks.front().facts));
  }
  return charts;
}

void require_figures(const std::vector<benchmark_case>& cases,
                     const std::vector<std::string>& plots, bool lasts) {
  const auto has_curve = [&](const auto& test) {
    return std::ranges::count_if(cases, test) > 1 ? 1 : 0;
  };
  const int figures = (lasts ? 1 : 0) +
                      has_curve([](const auto& c) { return c.outline.where.threads.has_value(); }) +
                      has_curve([](const auto& c) { return c.name.starts_with("latency/chase"); });
  if (std::ssize(plots) > figures)
    throw input_error(
        "there is one --plot for --duration, one for a list of --threads, and one for "
        "latency/chase over several sizes");
}

int run(const invocation& call, run_settings& settings) {
  if (settings.library_writer != nullptr && settings.library_file.empty())
    throw input_error(
        "--benchmark_out_format needs --benchmark_out=FILE; for the terminal, use "
        "--benchmark_format");
  const bool lasts = settings.measuring.sampling.duration_seconds > 0;
  if (lasts) refuse_with("--duration", call, {"--repetitions", "--benchmark_repetitions"});
  if (!settings.library_file.empty()) settings.files.push_back(settings.library_file);
  const auto files = output_files(call, settings.files);
  const auto plots = output_files(call, settings.plots);
  // Each rank selects for its own share of the cores.
  settings.measuring.start = share_node(call.world, settings.measuring.start);
  selected_cases selected;
  const auto& cases = selected.cases;
  call.world.together([&] {
    settle_threads(call, settings.chosen, settings.measuring.start);
    selected = select_cases(call, settings.chosen);
    require_figures(cases, settings.plots, lasts);
    auto& backends = settings.measuring.backends =
        chosen_backends(call.kernels, settings.chosen.axes);
    // What a transfer is worth depends on the CPU's roof.
    if (std::ranges::any_of(cases,
                            [](const auto& c) { return c.source->description->needs_host_roof; }) &&
        std::ranges::count(backends, call.kernels.backends.back()) == 0)
      backends.push_back(call.kernels.backends.back());
  });
  if (settings.list) {
    for (const auto& c : cases) call.out << c.name << '\n';
    return fine;
  }
  auto result = settings.predict ? predicted(call, cases, settings)
                                 : measure_with_progress(call, cases, settings.measuring);

  result.context = settings.context;
  if (settings.chosen.procurement && !settings.predict)
    result.suite = {"procurement", keeps_size_rule(result), selected.notes};

  // The files come first, as a pipe may block. If one fails, the figures still print.
  std::exception_ptr failure;
  for (const auto& file : files) {
    auto writer = is_csv(file) ? run_csv : run_json;
    if (file.name() == settings.library_file)
      writer = settings.library_writer != nullptr ? settings.library_writer : run_json;
    try {
      // A run that finished nothing does not replace earlier results.
      if (!result.cases.empty() || !file.exists()) file.write(writer(result));
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
  }
  if (settings.printer == nullptr)
    settings.printer = settings.format == output_format::json  ? run_json
                       : settings.format == output_format::csv ? run_csv
                                                               : run_text;
  if (call.world.rank() == 0) call.out << settings.printer(result);
  if (failure) std::rethrow_exception(failure);
  const auto charts = plots.empty() ? std::vector<chart>() : charts_of(result);
  for (size_t i = 0; i < plots.size(); ++i) {
    if (i < charts.size()) {
      save_figure(plots[i], charts[i]);
    } else {
      warning_printer(call)("there is no curve to draw in '" + plots[i].name() + "'");
    }
  }
  return conclude(call, result);
}

run_renderer library_format(const std::string& text, const std::string& flag) {
  const size_t format = one_of(text, flag, {"console", "json", "csv"});
  if (format == 1) return to_json;
  if (format == 2) return [](const run_result& all) { return google_benchmark_report(all, true); };
  return [](const run_result& all) { return google_benchmark_report(all, false); };
}

void add_context(const std::string& pairs, std::map<std::string, std::string>& context) {
  // A second key of one name would make the file unreadable.
  const auto own = lower_case(to_json({.build = {.project_commit = ""},
                                       .platforms = {{.facts = {.caches = {{}}}}},
                                       .predicted = true,
                                       .duration_seconds = 1}));
  for (const auto& pair : split(pairs, ",")) {
    const size_t equals = pair.find('=');
    const auto key = pair.substr(0, equals);
    if (equals == std::string::npos || key.empty())
      throw input_error("--benchmark_context takes KEY=VALUE pairs separated by commas, not '" +
                        pair + "'");
    if (own.find("\n  \"" + lower_case(key) + "\":") != std::string::npos)
      throw input_error("--benchmark_context cannot set '" + key +
                        "', which rafter records itself");
    context[key] = pair.substr(equals + 1);
  }
}

/// The flags that its compare.py and CI services pass to a benchmark program.
void add_google_benchmark_flags(command& to, run_settings& s) {
  auto& sampling = s.measuring.sampling;
  const std::vector<option> flags{
      {"--benchmark_filter", "REGEX",
       "Run the cases that match; with a leading -, those that do not",
       [&s](const std::string& regex) {
         if (regex.starts_with('-')) {
           s.chosen.excluded = regex.substr(1);
         } else if (regex != "all") {
           s.chosen.filter += (s.chosen.filter.empty() || regex.empty() ? "" : "|") + regex;
         }
       }},
      {"--benchmark_list_tests", "BOOL", "Only print the names of the cases",
       [&s](const std::string& text) {
         s.list =
             one_of(text, "--benchmark_list_tests", {"false", "true", "no", "yes", "0", "1"}) % 2 ==
             1;
       }},
      integer_option("--benchmark_repetitions", "The same as --repetitions", sampling.repetitions,
                     1, 10'000),
      {"--benchmark_min_time", "TIME",
       "Minimum length of a sample, such as 0.1s, or 20x for 20 launches",
       [&sampling](const std::string& text) {
         if (text.ends_with('x')) {
           sampling.launches =
               parse_integer(text.substr(0, text.size() - 1), "--benchmark_min_time", 1, GiB);
         } else if (to_number(text.substr(0, text.find('s'))) == 0) {
           sampling.launches = 1;
         } else {
           sampling.batch_seconds = parse_seconds(text, "--benchmark_min_time");
         }
       }},
      {"--benchmark_format", "FORMAT", "console, json or csv, as that library prints them",
       [&s](const std::string& text) { s.printer = library_format(text, "--benchmark_format"); }},
      {"--benchmark_out", "FILE", "Also save the results, in --benchmark_out_format",
       stored_in(s.library_file)},
      {"--benchmark_out_format", "FORMAT", "json (the default), console or csv",
       [&s](const std::string& text) {
         s.library_writer = library_format(text, "--benchmark_out_format");
       }},
      {"--benchmark_context", "PAIRS", "KEY=VALUE,... to add to the JSON's context",
       [&s](const std::string& pairs) { add_context(pairs, s.context); }}};
  for (const auto& flag : flags)
    to.options.emplace_back(flag).group =
        "Google Benchmark's flags, which also work without the word 'run'";
}

}  // namespace

command run_command() {
  const auto s = std::make_shared<run_settings>();
  command c{"run",
            "Verify and time the benchmarks, and say which variant is fastest",
            "  rafter run\n"
            "  rafter run fields/add3 --layout field_last,separate --index linear,tuned --shape "
            "63x4x4x5400\n"
            "  rafter run blocked --grid blk3d --halo 0,1,2,4,8 --pad 0,1 --size 1GiB --peak 897\n"
            "  rafter run stream/triad --impl tuned --size 4KiB..256MiB --out triad.json\n"
            "  rafter run stream/triad --impl tuned --threads all --plot scaling.svg\n"
            "  rafter run --suite procurement --out results.json\n"
            "  rafter run fields/add3 --predict --machine a100-80gb\n"
            "Flags that begin with --kokkos- go to Kokkos.",
            {out_option(s->files),
             plot_option("Draw the rate over time, scaling, or the latency over sizes", s->plots),
             integer_option("--repetitions", "Number of timed samples of each case (default: 9)",
                            s->measuring.sampling.repetitions, 1, 10'000),
             {"--duration", "TIME",
              "Keep repeating the cases, such as for 30min, and report the sustained rates",
              [s](const std::string& text) {
                s->measuring.sampling.duration_seconds = parse_seconds(text, "--duration");
              }},
             {"--tuned", "FILE", "Use the parameters that 'rafter tune' saved in FILE",
              [s](const std::string& name) {
                s->measuring.tuned = read_tuning(s->measuring.tuned_from = name);
              }},
             {"--predict", "", "Predict the times on --machine, without running anything",
              sets_true(s->predict)}},
            [s](const invocation& call) { return run(call, *s); }};
  add_selection_options(c, s->chosen);
  add_format_option(c, s->format);
  add_machine_options(c, s->measuring);
  add_google_benchmark_flags(c, *s);
  return c;
}

}  // namespace rafter
