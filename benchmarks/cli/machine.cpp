#include <memory>

#include "rafter/benchmarks/cli/measuring.hpp"
#include "rafter/benchmarks/core/machine_file.hpp"
#include "rafter/benchmarks/core/result_file.hpp"
#include "rafter/benchmarks/predict/views.hpp"
#include "rafter/benchmarks/results/run_text.hpp"

namespace rafter {
namespace {

struct machine_settings {
  axis_options axes{{"backend", "all"}};
  measure_settings measuring;
  output_format format = output_format::table;
  bool list = false;
};

int show(const invocation& call, machine_settings& settings) {
  if (settings.list) {
    refuse_with("--list", call, {"--threads", "--peak", "--backend"});
    const auto& name = settings.measuring.machine;
    print(call, machines_output(name ? std::vector{read_machine(*name)} : known_machines()),
          settings.format);
    return fine;
  }
  settings.measuring.backends = chosen_backends(call.kernels, settings.axes);
  const auto result = measure_with_progress(call, {}, settings.measuring);
  print(call, {machine_text(result), to_json(result), roofs_csv(result)}, settings.format);
  return conclude(call, result);
}

}  // namespace

command machine_command() {
  const auto settings = std::make_shared<machine_settings>();
  command c{
      "machine",
      "Show this machine's topology, and measure its bandwidths and flop rates",
      "  rafter machine\n  rafter machine --threads 1 --format json\n"
      "  rafter machine --list --machine h100",
      {{"--backend", "LIST", "Back ends to measure (default: all)",
        stored_in(settings->axes["backend"])},
       {"--list", "", "Show the catalogue of known machines instead", sets_true(settings->list)}},
      [settings](const invocation& call) { return show(call, *settings); }};
  add_format_option(c, settings->format);
  add_threads_option(c, settings->measuring.start);
  add_machine_options(c, settings->measuring);
  return c;
}

}  // namespace rafter
