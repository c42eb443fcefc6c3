#include <filesystem>
#include <memory>

#include "rafter/benchmarks/cli/verdicts.hpp"
#include "rafter/benchmarks/host/interrupt.hpp"
#include "rafter/benchmarks/host/startup.hpp"
#include "rafter/benchmarks/regress/bisect.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

struct bisect_settings {
  gate_settings gate;
  std::string build;
  std::vector<output_file> files;
};

int find_commit(const invocation& call, bisect_settings& settings) {
  ranks::require_alone("bisect");
  auto& words = settings.gate.options.chosen.words;
  if (words.size() < 3 || settings.build.empty())
    throw input_error("bisect takes GOOD, BAD, PROGRAM and --build COMMAND");
  bisect_options options{words[0], words[1], settings.build, words[2]};
  const auto program = std::filesystem::path(options.program).lexically_normal();
  if (program.empty() || program.is_absolute() || *program.begin() == "..")
    throw input_error("'" + options.program + "' must be a path within the checkout");
  words.erase(words.begin(), words.begin() + 3);
  for (const auto& file : settings.files) refuse_to_replace({file.name()}, call.passed);
  prepare_gate(call, settings.gate);
  options.gate = settings.gate.options;
  options.gate.progress = [](size_t, size_t, const std::string&) {};
  options.say = [&](const std::string& line) { call.err << line << '\n' << std::flush; };
  const original_cpus unbound;
  catch_interrupts();
  const auto result = bisect(options);
  const auto answer = describe(result);
  for (const auto& file : settings.files) file.write(answer.json);
  print(call, answer, settings.gate.verdicts.format);
  if (interruption() != 0) return killed_by_signal + interruption();
  return result.first_slow && result.untested.empty() ? fine : undecided;
}

}  // namespace

command bisect_command() {
  const auto s = std::make_shared<bisect_settings>();
  command c{
      "bisect",
      "Find the commit that made a program slower",
      "  rafter bisect v1.2 main --build 'cmake -B b && cmake --build b' --as kokkos b/solver "
      "-- in.ini\n"
      "  rafter bisect HEAD~30 HEAD --build make --as google-benchmark bench --filter Sort",
      {},
      [s](const invocation& call) { return find_commit(call, *s); }};
  add_gate_options(c, s->gate);
  c.options.front().value_name = "GOOD BAD PROGRAM [BENCHMARK...] [-- ARGS...]";
  c.options.front().help =
      "A fast and a later slow commit, and the program's path within a checkout";
  std::erase_if(c.options, [](const option& o) {
    return o.name == "--strict" || o.name == "--allow" || o.name == "--out";
  });
  c.options.insert(c.options.begin() + 1,
                   {.name = "--build",
                    .value_name = "COMMAND",
                    .help = "What the shell runs at the top of each checkout, to build PROGRAM",
                    .take = [s](const std::string& text) { s->build = text; },
                    .required = true});
  c.options.push_back(
      {"--out", "FILE", "Also save the answer, as .json", [s](const std::string& name) {
         if (!lower_case(name).ends_with(".json"))
           throw input_error("--out must end in .json, not '" + name + "'");
         s->files.emplace_back(name);
       }});
  return c;
}

}  // namespace rafter
