#include "rafter/benchmarks/regress/gate.hpp"

#include <memory>

#include "rafter/benchmarks/cli/progress.hpp"
#include "rafter/benchmarks/cli/verdicts.hpp"
#include "rafter/benchmarks/host/interrupt.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

struct gate_settings {
  gate_options options;
  start_options start;
  verdict_settings verdicts;
};

comparison gate_with_progress(const invocation& call, gate_options options) {
  std::optional<progress> bar;
  options.progress = [&](size_t decided, size_t cases, const std::string& next) {
    (bar ? *bar : bar.emplace(call.err, cases)).show(decided, next);
  };
  options.warn = warning_printer(call);
  catch_interrupts();
  return gate(options);
}

int gate_programs(const invocation& call, gate_settings& settings) {
  ranks::require_alone("gate");
  auto& options = settings.options;
  auto& words = options.chosen.words;
  if (words.size() < 2)
    throw input_error("gate takes BASE_PROGRAM and NEW_PROGRAM, and then the benchmarks to run");
  options.programs = {words[0], words[1]};
  for (const auto& out : settings.verdicts.files)
    refuse_to_replace({out.second.name()}, {words[0], words[1]});
  words.erase(words.begin(), words.begin() + 2);
  options.threshold = settings.verdicts.threshold;
  options.arguments = call.kokkos_flags;
  if (settings.start.threads)
    options.arguments.push_back("--threads=" + std::to_string(*settings.start.threads));
  return deliver(call, settings.verdicts, [&] { return gate_with_progress(call, options); });
}

}  // namespace

command gate_command() {
  const auto s = std::make_shared<gate_settings>();
  command c{"gate",
            "Find regressions by timing two builds of rafter in turns",
            "  rafter gate base/rafter new/rafter stream/triad stencil --impl tuned,blocked\n"
            "  rafter gate base/rafter new/rafter --budget 5min --out summary.md --out junit.xml",
            {},
            [s](const invocation& call) { return gate_programs(call, *s); }};
  add_selection_options(c, s->options.chosen);
  c.options.front().help = "BASE_PROGRAM NEW_PROGRAM, then any number of FAMILY[/KERNEL]";
  add_verdict_options(c, s->verdicts);
  c.options.insert(
      c.options.end(),
      {{"--budget", "TIME", "Time limit for all cases together (default: up to 10s per case)",
        [s](const std::string& text) {
          s->options.budget_seconds = parse_seconds(text, "--budget");
        }},
       {"--timeout", "TIME", "Stop a program that is silent for this long (default: 60s)",
        [s](const std::string& text) {
          s->options.patience_seconds = parse_seconds(text, "--timeout");
        }}});
  add_threads_option(c, s->start);
  return c;
}

}  // namespace rafter
