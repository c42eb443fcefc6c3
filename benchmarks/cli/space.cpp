#include <algorithm>
#include <cctype>
#include <memory>

#include "rafter/benchmarks/cli/options.hpp"
#include "rafter/benchmarks/core/machine_file.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/stopwatch.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/tune/space_file.hpp"

namespace rafter {
namespace {

struct space_settings {
  std::vector<std::string> names;
  std::vector<std::string> assignments;
  std::optional<machine_sheet> sheet;
  bool list = false;
  output_format format = output_format::table;
};

bool is_named(const space_definition& space, const std::string& name) {
  const auto in_word = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
  };
  for (const std::string& text : space.conditions) {
    for (size_t at = text.find(name); !name.empty() && at != text.npos;
         at = text.find(name, at + 1)) {
      if ((at == 0 || !in_word(text[at - 1])) && !in_word(text[at + name.size()])) return true;
    }
  }
  return false;
}

void take_limits(const invocation& call, space_definition& space, const machine_sheet& sheet) {
  bool any = false;
  for (const std::string name :
       {"max_threads", "max_threads_per_block", "max_threads_per_sm", "max_blocks_per_sm",
        "registers_per_sm", "max_shared_memory", "max_shared_memory_per_block", "warp_size"}) {
    if (!is_named(space, name) ||
        std::ranges::count(space.parameters, name, &space_parameter::name) > 0)
      continue;
    space.limits[name] = {
        static_cast<int64_t>(sheet.need(name == "max_threads" ? "max_threads_per_block" : name))};
    any = true;
  }
  if (!any) call.err << "rafter: --machine has no effect, as no condition uses its limits\n";
}

void assign(space_definition& space, const std::string& assignment) {
  const auto equals = assignment.find('=');
  if (equals == std::string::npos) throw input_error("it must be NAME=VALUE");
  const std::string name(trim(assignment.substr(0, equals)));
  // The bracket takes the place of the equals sign, so that an error's column is right.
  const auto values =
      values_of(std::string(equals, ' ') + "(" + assignment.substr(equals + 1) + ")");
  std::vector<std::string> names;
  for (auto& p : space.parameters) {
    names.push_back(p.name);
    if (p.name == name) return static_cast<void>(p.values = values);
  }
  for (const auto& limit : space.limits) names.push_back(limit.first);
  if (!is_named(space, name))
    throw input_error("the search space has no such parameter or limit" + suggestion(name, names));
  if (values.size() != 1) throw input_error("a limit takes one value");
  space.limits[name] = values[0];
}

int solve(const invocation& call, const space_settings& settings) {
  if (settings.names.size() != 1)
    throw input_error("give one T1 file, or dedispersion, hotspot or microhh");
  if (settings.list && settings.format == output_format::json)
    throw input_error("--list prints CSV, not JSON");
  auto definition = read_space(settings.names[0]);
  if (settings.sheet) take_limits(call, definition, *settings.sheet);
  for (const auto& assignment : settings.assignments)
    with_context("--set " + assignment, [&] { assign(definition, assignment); });

  const stopwatch clock;
  const auto space =
      with_context("'" + settings.names[0] + "'", [&] { return search_space(definition); });
  for (size_t p = 0; p < definition.parameters.size(); ++p) {
    if (space.parameters()[p].values.size() < definition.parameters[p].values.size())
      call.err << "rafter: '" << printable(definition.parameters[p].name)
               << "' repeats a value, which counts once\n";
  }
  if (settings.list) {
    list_configurations(call.out, space);
  } else {
    print(call, space_output(space, definition, clock.seconds()), settings.format);
  }
  return fine;
}

}  // namespace

command space_command() {
  const auto s = std::make_shared<space_settings>();
  command c{
      "space",
      "Count or list the valid configurations of a tuning search space",
      "  rafter space hotspot --machine a100-80gb\n"
      "  rafter space gemm.json --set KWG=16,32 --list > configurations.csv",
      {{"space", "SPACE", "A Kernel Tuner T1 file, or dedispersion, hotspot or microhh",
        appended_to(s->names)},
       {"--set", "NAME=VALUE", "Change a limit, or a parameter's values",
        appended_to(s->assignments)},
       {"--machine", "NAME", "Use the limits of a GPU from 'rafter machine --list', or a JSON file",
        [s](const std::string& name) { s->sheet = read_machine(name); }},
       {"--list", "", "Print every valid configuration, as CSV", sets_true(s->list)}},
      [s](const invocation& call) { return solve(call, *s); }};
  add_format_option(c, s->format);
  return c;
}

}  // namespace rafter
