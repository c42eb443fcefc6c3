#include <algorithm>
#include <memory>
#include <utility>

#include "rafter/benchmarks/cli/progress.hpp"
#include "rafter/benchmarks/cli/verdicts.hpp"
#include "rafter/benchmarks/host/interrupt.hpp"
#include "rafter/benchmarks/host/tool_library.hpp"
#include "rafter/benchmarks/host/topology.hpp"
#include "rafter/benchmarks/select/selection.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

comparison gate_with_progress(const invocation& call, gate_options options) {
  std::optional<progress> bar;
  size_t total = 0;
  options.progress = [&](size_t decided, size_t cases, const std::string& next) {
    if (std::exchange(total, cases) != cases) bar.reset();
    (bar ? *bar : bar.emplace(call.err, cases)).show(decided, printable(next));
  };
  catch_interrupts();
  return gate(options);
}

/// Such a program takes its own arguments, and has no axes.
void prepare_other_programs(const invocation& call, gate_settings& settings) {
  auto& options = settings.options;
  const auto& chosen = options.chosen;
  if (!chosen.words.empty() || !call.kokkos_flags.empty())
    throw input_error("with --as, '" +
                      (chosen.words.empty() ? call.kokkos_flags : chosen.words)[0] +
                      "' belongs after --, among the programs' arguments");
  if (!chosen.axes.empty() || !chosen.settings.empty() || chosen.procurement ||
      !chosen.pattern_files.empty() || !chosen.matrix_files.empty())
    throw input_error("with --as, only --filter selects cases");
  options.arguments = call.passed;
  if (options.kind == program_kind::kokkos) {
    options.environment = loading_tool(find_tool_library(call.program));
    // Threads that wake for a turn would otherwise often share a core. A launcher binds its own.
    if (!user_chose_binding() && options.launcher.empty())
      options.environment.insert({{"OMP_PROC_BIND", "spread"}, {"OMP_PLACES", "threads"}});
  }
  if (const auto threads = settings.start.threads) {
    for (const auto* name : {"OMP_NUM_THREADS", "KOKKOS_NUM_THREADS"})
      options.environment[name] = std::to_string(*threads);
  }
}

int gate_programs(const invocation& call, gate_settings& settings) {
  ranks::require_alone("gate");
  auto& options = settings.options;
  auto& words = options.chosen.words;
  if (words.size() < 2)
    throw input_error("gate takes BASE_PROGRAM and NEW_PROGRAM, and then the benchmarks to run");
  options.programs = {words[0], words[1]};
  for (const auto& out : settings.verdicts.files) {
    refuse_to_replace({out.second.name()}, {words[0], words[1]});
    refuse_to_replace({out.second.name()}, call.passed);
  }
  words.erase(words.begin(), words.begin() + 2);
  prepare_gate(call, settings);
  return deliver(call, settings.verdicts, [&] { return gate_with_progress(call, options); });
}

}  // namespace

void add_gate_options(command& to, gate_settings& s) {
  add_selection_options(to, s.options.chosen);
  add_verdict_options(to, s.verdicts);
  to.options.insert(
      to.options.end(),
      {{"--as", "KIND", "What the programs are: rafter (the default), kokkos or google-benchmark",
        [&s](const std::string& text) {
          s.options.kind = static_cast<program_kind>(
              one_of(text, "--as", {"rafter", "kokkos", "google-benchmark"}));
        }},
       {"--launcher", "COMMAND", "With --as kokkos: what starts an MPI job, such as 'mpirun -n 4'",
        [&s](const std::string& text) { s.options.launcher = trim(text); }},
       {"--budget", "TIME",
        "Time limit (default: 10s per case, and more for one that seems slower)",
        [&s](const std::string& text) {
          s.options.budget_seconds = parse_seconds(text, "--budget");
        }},
       {"--timeout", "TIME", "Stop a program that is silent for this long (default: 60s)",
        [&s](const std::string& text) {
          s.options.timeout_seconds = parse_seconds(text, "--timeout");
        }}});
}

void prepare_gate(const invocation& call, gate_settings& settings) {
  auto& options = settings.options;
  auto& words = options.chosen.words;
  if (!options.launcher.empty() && options.kind != program_kind::kokkos)
    throw input_error("--launcher needs --as kokkos");
  options.cpu_time = settings.verdicts.cpu_time;
  if (options.cpu_time && options.kind != program_kind::google_benchmark)
    throw input_error("--time cpu needs --as google-benchmark");
  options.warn = warning_printer(call);
  settle_threads(call, options.chosen, settings.start);
  options.threshold = settings.verdicts.threshold;
  if (options.kind == program_kind::rafter)
    words.insert(words.end(), call.passed.begin(), call.passed.end());
  options.arguments = call.kokkos_flags;
  if (settings.start.threads)
    options.arguments.push_back("--threads=" + std::to_string(*settings.start.threads));
  // A fault in a file is the user's, and not a program's.
  std::vector<std::string> warnings;
  read_patterns(options.chosen.pattern_files, warnings);
  std::ranges::for_each(warnings, warning_printer(call));
  for (const auto& file : options.chosen.pattern_files)
    options.arguments.push_back("--patterns=" + file);
  for (const auto& file : options.chosen.matrix_files)
    options.arguments.push_back("--matrix=" + file);
  if (options.kind != program_kind::rafter) prepare_other_programs(call, settings);
}

command gate_command() {
  const auto s = std::make_shared<gate_settings>();
  command c{"gate",
            "Find regressions by timing two builds of a program in turns",
            "  rafter gate base/rafter new/rafter stream/triad stencil --impl tuned,blocked\n"
            "  rafter gate base/rafter new/rafter --budget 5min --out summary.md --out junit.xml\n"
            "  rafter gate --as kokkos base/solver new/solver -- input.ini\n"
            "  rafter gate --as kokkos --launcher 'mpirun -n 4' base/solver new/solver\n"
            "  rafter gate --as google-benchmark base/benchmarks new/benchmarks --filter Sort",
            {},
            [s](const invocation& call) { return gate_programs(call, *s); }};
  add_gate_options(c, *s);
  c.options.front().value_name = "BASE_PROGRAM NEW_PROGRAM [BENCHMARK...] [-- ARGS...]";
  c.options.front().help =
      "The two builds, then rafter's benchmarks as FAMILY[/KERNEL], or with --as the programs' "
      "arguments";
  return c;
}

}  // namespace rafter
