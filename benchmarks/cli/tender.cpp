// The commands before and after a tender's report.
#include <fmt/format.h>

#include <memory>

#include "rafter/benchmarks/cli/options.hpp"
#include "rafter/benchmarks/host/startup.hpp"
#include "rafter/benchmarks/report/acceptance.hpp"
#include "rafter/benchmarks/report/views.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/output_file.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

struct tender_settings {
  std::vector<std::string> inputs, machines, files;
  acceptance_limits limits;
  output_format format = output_format::table;
};

int check_files(const invocation& call, const tender_settings& settings) {
  if (settings.inputs.empty()) throw input_error("check needs at least one FILE");
  auto all = read_inputs(settings.inputs, table_values::automatic);
  for (const auto& path : settings.machines) read_machine_facts(all, path);
  const auto d = decide(all, analyse(all, ""), {});
  if (d.offers.empty()) throw input_error("check takes the result files of 'rafter run'");
  print(call, check_output(all, d), settings.format);
  return std::ranges::all_of(d.offers, [](const offer& o) { return o.broken.empty(); }) ? fine
                                                                                        : finding;
}

int accept_nodes(const invocation& call, const tender_settings& settings) {
  if (settings.inputs.size() < 2)
    throw input_error(
        "accept needs the offer's result file, and then those of the delivered nodes");
  std::vector<size_t> endings;
  endings.reserve(settings.files.size());
  for (const auto& name : settings.files)
    endings.push_back(one_of(std::filesystem::path(name).extension().string(), "ending of --out",
                             {".json", ".csv", ".md", ".html"}));
  const std::vector<output_file> files(settings.files.begin(), settings.files.end());
  const original_cpus unbound;
  const auto result =
      judge_delivery(settings.inputs.front(), {settings.inputs.begin() + 1, settings.inputs.end()},
                     settings.limits);
  const auto answer = acceptance_output(result);
  for (size_t i = 0; i < files.size(); ++i) {
    files[i].write(endings[i] == 0   ? answer.json
                   : endings[i] == 1 ? answer.csv
                   : endings[i] == 2 ? acceptance_markdown(result)
                                     : acceptance_html(result));
  }
  print(call, answer, settings.format);
  return result.accepted() ? fine : finding;
}

option share_option(const char* name, const char* help, double& to) {
  return {name, "PERCENT", help,
          [name, &to](const std::string& text) { to = parse_percent(text, name, 0, 100) / 100; }};
}

}  // namespace

command check_command() {
  const auto s = std::make_shared<tender_settings>();
  command c{
      "check",
      "Say which of a tender's run rules a result breaks",
      "  rafter check vendor.json\n"
      "The exit status is 0 if every rule was kept, and otherwise 1.",
      {{"inputs", "FILE...", "Results of 'rafter run --suite procurement'", appended_to(s->inputs)},
       {"--machines", "FILE", "The offer's peak and devices, as for 'rafter report'",
        appended_to(s->machines)}},
      [s](const invocation& call) { return check_files(call, *s); }};
  add_format_option(c, s->format);
  return c;
}

command accept_command() {
  const auto s = std::make_shared<tender_settings>();
  command c{
      "accept",
      "Judge delivered nodes against the offer and against each other",
      "  rafter accept offer.json node*.json --out acceptance.html\n"
      "The exit status is 0 if every node is accepted, and otherwise 1.",
      {{"inputs", "OFFER DELIVERED...", "Result files; each host of a delivered one is a node",
        appended_to(s->inputs)},
       share_option("--tolerance",
                    "By how much a node's score and triad may fall short (default: 10)",
                    s->limits.tolerance),
       share_option("--spread", "How far a node's score may be from the nodes' mean (default: 5)",
                    s->limits.spread),
       {"--out", "FILE", "Also save the verdict, as .html, .md, .json or .csv",
        appended_to(s->files)}},
      [s](const invocation& call) { return accept_nodes(call, *s); }};
  add_format_option(c, s->format);
  return c;
}

}  // namespace rafter
