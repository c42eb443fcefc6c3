#include "rafter/benchmarks/cli/run.hpp"

#include <memory>

#include "rafter/benchmarks/cli/measuring.hpp"
#include "rafter/benchmarks/cli/options.hpp"
#include "rafter/benchmarks/core/machine_file.hpp"
#include "rafter/benchmarks/core/result_json.hpp"
#include "rafter/benchmarks/measure/predict.hpp"
#include "rafter/benchmarks/measure/run_csv.hpp"
#include "rafter/benchmarks/measure/run_text.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/output_file.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

constexpr run_renderer run_json = to_json;

run_result predicted(const invocation& call, const std::vector<benchmark_case>& cases,
                     const run_settings& settings) {
  refuse_with("--predict", call,
              {"--threads", "--peak", "--repetitions", "--backend", "--tuned",
               "--benchmark_repetitions", "--benchmark_min_time"});
  const auto& name = settings.measuring.machine;
  if (!name)
    throw input_error("--predict needs --machine: see 'rafter machine --list' for the known ones");
  return predict(call.kernels, cases, read_machine(*name));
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
  std::vector<benchmark_case> cases;
  call.world.together([&] {
    cases = select_cases(call, settings.chosen);
    settings.measuring.backends = chosen_backends(call.kernels, settings.chosen.axes);
  });
  if (settings.list) {
    for (const auto& c : cases) call.out << c.name << '\n';
    return fine;
  }
  auto result = settings.predict ? predicted(call, cases, settings)
                                 : measure_with_progress(call, cases, settings.measuring);

  result.context = settings.context;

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
            "  rafter run fields/add3 --predict --machine a100-80gb\n"
            "Flags that begin with --kokkos- go to Kokkos.",
            {},
            [settings](const invocation& call) { return run(call, *settings); }};
  add_selection_options(c, settings->chosen);
  add_format_option(c, settings->format);
  c.options.push_back({"--out", "FILE",
                       "Also save the results: as JSON, or as CSV if FILE ends in .csv",
                       [settings](const std::string& name) { settings->files.push_back(name); }});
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
