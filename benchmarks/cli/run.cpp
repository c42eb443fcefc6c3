#include "rafter/benchmarks/cli/run.hpp"

#include <algorithm>
#include <memory>

#include "rafter/benchmarks/cli/measuring.hpp"
#include "rafter/benchmarks/cli/options.hpp"
#include "rafter/benchmarks/core/curves.hpp"
#include "rafter/benchmarks/core/family.hpp"
#include "rafter/benchmarks/core/machine_file.hpp"
#include "rafter/benchmarks/core/result_json.hpp"
#include "rafter/benchmarks/measure/lockstep.hpp"
#include "rafter/benchmarks/predict/predict.hpp"
#include "rafter/benchmarks/results/run_csv.hpp"
#include "rafter/benchmarks/results/run_text.hpp"
#include "rafter/benchmarks/select/procurement.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/gnuplot.hpp"
#include "rafter/benchmarks/support/output_file.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

constexpr run_renderer run_json = to_json;

run_result predicted(const invocation& call, std::vector<benchmark_case> cases,
                     const run_settings& settings) {
  refuse_with("--predict", call,
              {"--threads", "--peak", "--repetitions", "--backend", "--tuned", "--cpu-node",
               "--memory-node", "--plot", "--benchmark_repetitions", "--benchmark_min_time"});
  const auto& name = settings.measuring.machine;
  if (!name)
    throw input_error("--predict needs --machine: see 'rafter machine --list' for the known ones");
  const auto unknown = std::erase_if(
      cases, [](const auto& c) { return !c.source->has_points() || c.outline.where != site(); });
  const std::string gap =
      "the models do not predict sparse, latency, transfer, scaling or NUMA nodes";
  if (cases.empty()) throw input_error(gap);
  if (unknown > 0) call.err << "rafter: some cases are skipped: " << gap << '\n';
  return predict(call.kernels, cases, read_machine(*name));
}

/// Scaling comes first.
std::vector<chart> charts_of(const run_result& run) {
  std::vector<chart> charts;
  if (const auto curves = scaling_curves(cases_of(run)); !curves.empty())
    charts.push_back(scaling_chart(curves));
  if (const auto curves = latency_curves(cases_of(run)); !curves.empty()) {
    const platform& on = run.platforms[curves.front().cases.front()->platform];
    charts.push_back(latency_chart(curves, on.ranks.empty() ? &on.facts : &on.ranks.front().facts));
  }
  return charts;
}

void require_figures(const std::vector<benchmark_case>& cases,
                     const std::vector<std::string>& plots) {
  const auto has_curve = [&](const auto& test) {
    return std::ranges::count_if(cases, test) > 1 ? 1 : 0;
  };
  const int figures = has_curve([](const auto& c) { return c.outline.where.threads.has_value(); }) +
                      has_curve([](const auto& c) { return c.name.starts_with("latency/chase"); });
  if (std::ssize(plots) > figures)
    throw input_error(
        "there is one --plot for a list of --threads, and one for latency/chase over several "
        "sizes");
  for (const auto& name : plots) format_of_picture(name);
}

int run(const invocation& call, run_settings& settings) {
  std::vector<run_renderer> writers;
  writers.reserve(settings.files.size() + 1);
  for (const auto& name : settings.files)
    writers.push_back(lower_case(name).ends_with(".csv") ? run_csv : run_json);
  if (!settings.library_file.empty()) {
    settings.files.push_back(settings.library_file);
    writers.push_back(settings.library_writer != nullptr ? settings.library_writer : run_json);
  }
  const auto files = output_files(call, settings.files);
  const auto plots = output_files(call, settings.plots);
  // Each rank selects for its own share of the cores.
  settings.measuring.start = share_node(call.world, settings.measuring.start);
  selected_cases selected;
  const auto& cases = selected.cases;
  call.world.together([&] {
    settle_threads(call, settings.chosen, settings.measuring.start);
    selected = select_cases(call, settings.chosen);
    require_figures(cases, settings.plots);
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
  for (size_t i = 0; i < files.size(); ++i) {
    try {
      // A run that finished nothing does not replace earlier results.
      if (!result.cases.empty() || !files[i].exists()) {
        files[i].write(writers[i](result));
      }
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
      plots[i].write(draw(charts[i], format_of_picture(plots[i].name())));
    } else {
      warning_printer(call)("there is no curve to draw in '" + plots[i].name() + "'");
    }
  }
  return conclude(call, result);
}

}  // namespace

command run_command() {
  const auto settings = std::make_shared<run_settings>();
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
            {},
            [settings](const invocation& call) { return run(call, *settings); }};
  add_selection_options(c, settings->chosen);
  add_format_option(c, settings->format);
  c.options.push_back({"--out", "FILE",
                       "Also save the results: as JSON, or as CSV if FILE ends in .csv",
                       [settings](const std::string& name) { settings->files.push_back(name); }});
  c.options.push_back({"--plot", "FILE",
                       "Draw scaling or the latency over sizes, as .svg, .pdf or .png",
                       [settings](const std::string& name) { settings->plots.push_back(name); }});
  c.options.push_back({"--repetitions", "N", "Number of timed samples of each case (default: 9)",
                       [settings](const std::string& text) {
                         settings->measuring.sampling.repetitions =
                             static_cast<int>(parse_integer(text, "--repetitions", 1, 10'000));
                       }});
  c.options.push_back({"--tuned", "FILE", "Use the parameters that 'rafter tune' saved in FILE",
                       [settings](const std::string& name) {
                         settings->measuring.tuned =
                             read_tuning(settings->measuring.tuned_from = name);
                       }});
  add_machine_options(c, settings->measuring);
  c.options.push_back({"--predict", "", "Predict the times on --machine, without running anything",
                       [settings](const std::string&) { settings->predict = true; }});
  add_google_benchmark_flags(c, *settings);
  return c;
}

}  // namespace rafter
