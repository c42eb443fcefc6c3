#include <fmt/format.h>

#include <algorithm>

#include "rafter/benchmarks/cli/parser.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

/// A term, and its meaning in a column beside it.
std::string help_entry(const std::string& term, const std::string& meaning) {
  constexpr size_t column = 28;
  const auto start = "  " + term;
  if (start.size() >= column)
    return start + '\n' + wrapped(std::string(column, ' ') + meaning, column);
  return wrapped(fmt::format("{:<{}}{}", start, column, meaning), column);
}

std::string help_flag_entry() { return help_entry("-h, --help", "Print this help"); }

/// Those whose names are `prefix` and one more word.
std::string command_entries(const std::vector<command>& all, const std::string& prefix) {
  std::string text;
  for (const auto& c : all) {
    if (!c.summary.empty() && c.name.starts_with(prefix) &&
        c.name.find(' ', prefix.size()) == std::string::npos)
      text += help_entry(c.name.substr(prefix.size()), c.summary);
  }
  return text;
}

}  // namespace

std::string program_help(const std::string& program, const std::vector<command>& all) {
  return fmt::format(
      "Finds the fastest data layout and blocking, and how close they come to the hardware's "
      "limit\nUsage: {} COMMAND [OPTIONS]\n\nCommands:\n{}\nOptions:\n{}{}\nEvery command has "
      "--help, with examples.\n",
      program, command_entries(all, ""), help_flag_entry(),
      help_entry("--version", "Print the version, the back ends and the instruction set"));
}

std::string command_help(const std::string& program, const command& c,
                         const std::vector<command>& all, const catalogue& kernels) {
  std::vector<std::pair<std::string, std::string>> groups{
      {"Commands", command_entries(all, c.name + ' ')},
      {"Arguments", ""},
      {"Options", help_flag_entry()}};
  auto usage = program + ' ' + c.name + (groups[0].second.empty() ? "" : " COMMAND") + " [OPTIONS]";
  for (const auto& o : c.options) {
    if (o.required) usage += ' ' + o.name + ' ' + o.value_name;
  }
  for (const auto& o : c.options) {
    if (!o.name.starts_with('-')) {
      usage += ' ' + o.value_name;
      groups[1].second += help_entry(o.value_name, o.help);
      continue;
    }
    auto group = std::ranges::find(groups, o.group, [](const auto& g) { return g.first; });
    if (group == groups.end()) group = groups.insert(group, {o.group, ""});
    // A build without kernels does not know the values of the programs that it gates.
    const auto values = o.values && !kernels.variants.empty() ? joined(o.values(kernels)) : "";
    group->second += help_entry(std::string(trim(o.name + ' ' + o.value_name)),
                                o.help + (values.empty() ? "" : ". Values: " + values));
  }
  auto text = c.summary + '\n' + wrapped("Usage: " + usage);
  for (const auto& [title, entries] : groups) {
    if (!entries.empty()) text += fmt::format("\n{}:\n{}", title, entries);
  }
  return text + "\nExamples:\n" + c.examples + '\n';
}

}  // namespace rafter
