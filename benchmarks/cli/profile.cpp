#include <memory>

#include "rafter/benchmarks/cli/measuring.hpp"
#include "rafter/benchmarks/core/machine_file.hpp"
#include "rafter/benchmarks/core/result_file.hpp"
#include "rafter/benchmarks/host/interrupt.hpp"
#include "rafter/benchmarks/host/startup.hpp"
#include "rafter/benchmarks/host/tool_library.hpp"
#include "rafter/benchmarks/host/topology.hpp"
#include "rafter/benchmarks/profile/profile_result.hpp"
#include "rafter/benchmarks/profile/profile_view.hpp"
#include "rafter/benchmarks/support/error.hpp"

namespace rafter {
namespace {

struct profile_settings {
  std::vector<std::string> command;
  std::vector<std::string> files;
  profile_additions additions;
  std::vector<std::string> plots;
  bool all_bytes = false, record_args = false;
  output_format format = output_format::table;
};

/// With as many threads as the program had here, now that it has ended.
run_result measure_roofs_for(const invocation& call, const profiled_run& run) {
  if (launched_processes() != 1) lift_confinement();
  measure_settings options;
  options.backends = {ran_on_device(run) ? call.kernels.backends.front()
                                         : call.kernels.backends.back()};
  const int threads = std::min(threads_on_first_host(run), max_threads);
  options.start.threads = std::min(threads, default_threads(1).value_or(threads));
  const auto warn = warning_printer(call);
  if (options.start.threads < threads)
    warn("the program had " + counted(threads, "thread") + ", but the roof is measured on the " +
         counted(*options.start.threads, "core") + " that rafter may use");
  if (ran_on_device(run) && call.kernels.backends.size() == 1)
    warn("this rafter was built without a GPU back end, so the GPU's kernels have no roof");
  // The user's own tool would print about rafter's kernels, and slow them.
  for (const auto& [name, value] : loading_tool("")) unsetenv(name.c_str());
  return measure_with_progress(call, {}, options);
}

int profile_program(const invocation& call, profile_settings& settings) {
  auto& command = settings.command;
  command.insert(command.end(), call.passed.begin(), call.passed.end());
  if (command.empty())
    throw input_error("profile needs a program: rafter profile -- PROGRAM ARGS...");
  if (!call.kokkos_flags.empty())
    throw input_error(call.kokkos_flags[0] + " belongs after --, among the program's arguments");
  refuse_to_replace(settings.files, command);
  refuse_to_replace(settings.plots, command);
  const auto plots = output_files(call, settings.plots);
  const auto files = output_files(call, settings.files);

  catch_interrupts();
  const auto run = [&] {
    const original_cpus unbound;
    return run_profiled({command, find_tool_library(call.program),
                         settings.format != output_format::table, launched_processes(),
                         settings.all_bytes});
  }();
  // A failure here would make the launcher end the first rank before it reports.
  if (!run.is_reporter) return fine;
  const int status = interruption() != 0   ? killed_by_signal + interruption()
                     : run.failure.empty() ? fine
                                           : finding;
  const auto program = "'" + printable(command[0]) + "' ";
  if (run.ranks.empty() && status == fine) throw input_error(program + tool_not_loaded);
  if (run.ranks.empty()) {
    call.err << "rafter: " << program << (run.failure.empty() ? "was interrupted" : run.failure)
             << ", and " << tool_not_loaded << '\n';
    return status;
  }

  auto result = profile_result(measure_roofs_for(call, run), run,
                               printable(settings.record_args ? joined(command, " ") : command[0]),
                               settings.additions);
  result.build.project_commit = project_commit(command);
  const output answer{profile_text(result), to_json(result),
                      profile_records({{printable(command[0]), &result}}).csv()};
  print(call, answer, settings.format);
  for (const auto& file : files) file.write(is_csv(file) ? answer.csv : answer.json);
  call.out.flush();
  for (const auto& file : plots) save_figure(file, profile_chart({{command[0], &result}}, {}));
  if (!run.failure.empty()) call.err << "rafter: " << program << run.failure << '\n';
  return interruption() != 0 ? killed_by_signal + interruption() : status;
}

}  // namespace

command profile_command() {
  const auto s = std::make_shared<profile_settings>();
  command c{
      "profile",
      "Show what limits each kernel of any Kokkos program, and what to change",
      "  rafter profile -- ./solver input.ini\n"
      "  rafter profile --out cpu.json --machine h100 -- mpirun -n 4 ./solver input.ini\n"
      "  rafter profile --bytes-from cpu.json -- ./solver_cuda input.ini",
      {{"program", "-- PROGRAM [ARGS...]", "A Kokkos program, or a launcher that starts one",
        appended_to(s->command)},
       out_option(s->files),
       plot_option("Draw the kernels on the roofline", s->plots),
       {"--record-args", "", "Keep the program's arguments in the profile; they may hold secrets",
        sets_true(s->record_args)},
       {"--all-bytes", "", "Sample every kernel's bytes, even if that adds over 10% to the run",
        sets_true(s->all_bytes)},
       {"--bytes-from", "FILE", "Take bytes and flops from a CPU profile of the same problem",
        [s](const std::string& name) {
          if (!s->additions.bytes_from.emplace(read_result(name)).profile)
            throw input_error("'" + name + "' is not a file of 'rafter profile'");
        }},
       {"--machine", "NAME", "Add each kernel's least time on a machine of 'rafter machine --list'",
        [s](const std::string& name) {
          s->additions.machine.emplace(read_machine(name)).limits();
        }}},
      [s](const invocation& call) { return profile_program(call, *s); }};
  add_format_option(c, s->format);
  return c;
}

}  // namespace rafter
