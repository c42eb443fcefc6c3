#include "rafter/benchmarks/cli/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "rafter/benchmarks/host/kokkos_flags.hpp"
#include "rafter/benchmarks/host/sites.hpp"
#include "rafter/benchmarks/select/axis_choices.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/sheet.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {

size_t one_of(const std::string& text, const std::string& what,
              const std::vector<std::string>& choices) {
  const auto found = std::find(choices.begin(), choices.end(), lower_case(text));
  if (found == choices.end())
    throw input_error(fmt::format("unknown {} '{}'{}", what, text, suggestion("", choices)));
  return found - choices.begin();
}

void print(const invocation& call, const output& answer, output_format format) {
  call.out << (format == output_format::json  ? answer.json
               : format == output_format::csv ? answer.csv
                                              : answer.table);
}

void refuse_with(const std::string& mode, const invocation& call,
                 const std::vector<std::string>& others) {
  for (const auto& word : call.words) {
    const auto name = word.substr(0, word.find('='));
    if (std::find(others.begin(), others.end(), name) != others.end())
      throw input_error(fmt::format("{} has no meaning with {}", name, mode));
  }
}

void add_format_option(command& to, output_format& format) {
  to.options.push_back({"--format", "FORMAT", "table (the default), json or csv",
                        [&format](const std::string& text) {
                          format = static_cast<output_format>(
                              one_of(text, "--format", {"table", "json", "csv"}));
                        }});
}

void add_selection_options(command& to, selection& chosen) {
  const std::string own = "Options that select rafter's own cases (a LIST has commas, or is 'all')";
  to.options.push_back(
      {"selection", "[BENCHMARK...]",
       "Each as FAMILY or FAMILY/KERNEL, from 'rafter list' (default: a short suite)",
       appended_to(chosen.words)});
  to.options.push_back({"--filter", "REGEX", "Keep the cases whose names match",
                        [&chosen](const std::string& regex) {
                          chosen.filter += (chosen.filter.empty() ? "" : "|") + regex;
                        }});
  to.options.push_back({"--set", "NAME=LIST", "Set a tuning parameter, such as block_y=8,16",
                        appended_to(chosen.settings), own});
  to.options.push_back(
      {"--suite", "NAME", "procurement, which a vendor runs for a buyer, or default",
       [&chosen](const std::string& name) {
         chosen.procurement = one_of(name, "--suite", {"default", "procurement"}) == 1;
       },
       own});
  to.options.push_back({"--patterns", "FILE", "Spatter's JSON, with the patterns for sparse",
                        appended_to(chosen.pattern_files), own});
  to.options.push_back({"--matrix", "FILE",
                        "A matrix for spmv, in Matrix Market's coordinate format",
                        appended_to(chosen.matrix_files), own});
  for (const auto& definition : axis_definitions()) {
    if (definition.help.empty()) continue;
    const auto take = [&chosen, &definition](const std::string& values) {
      const auto [entry, is_new] = chosen.axes.emplace(definition.name, values);
      if (!is_new) entry->second += "," + values;
    };
    auto& added = to.options.emplace_back(
        option{option_of(definition.name), "LIST", definition.help, take, own});
    // The others take numbers, or name their values themselves.
    if (is_one_of(definition.name, "impl|layout|order|index|matrix_format|grid|backend"))
      added.values = [&definition](const catalogue& from) { return all_values(from, definition); };
  }
}

void add_threads_option(command& to, start_options& start) {
  to.options.push_back(integer_option("--threads", "Number of CPU threads (default: one per core)",
                                      start.threads, 1, max_threads));
}

void settle_threads(const invocation& call, selection& chosen, start_options& start) {
  if (const auto given = chosen.axes.find("threads"); given != chosen.axes.end()) {
    const auto [values, all] = parse_axes(call.kernels, {*given}).at("threads");
    std::vector<std::string> counts;
    for (const auto& value : values) {
      counts.push_back(value.text());
      start.threads = std::max<int>(start.threads.value_or(1),
                                    static_cast<int>(std::get<int64_t>(value.value)));
    }
    given->second = joined(counts, ",");
    if (counts.size() == 1 && !all) chosen.axes.erase(given);
  }
  start.kokkos_flags = call.kokkos_flags;
  chosen.node_ranks = call.world.on_this_node();
  if (chosen.procurement)
    chosen.threads = std::min(asked_threads(start, usable_cores()), max_threads);
}

void add_machine_options(command& to, measure_settings& options) {
  auto& peak = options.peak_bytes_per_second;
  to.options.push_back(
      {"--peak", "GBPS", "Datasheet memory bandwidth of the first back end, in GB/s",
       [&peak](const std::string& text) { peak = parse_bandwidth(text, "--peak"); }});
  to.options.push_back({"--machine", "NAME",
                        "A machine's datasheet: a name from 'rafter machine --list', or JSON",
                        stored_in(options.machine)});
}

std::function<void(const std::string&)> warning_printer(const invocation& call) {
  return [&err = call.err, said = std::set<std::string>()](const std::string& text) mutable {
    if (said.insert(text).second) err << "rafter: warning: " << printable(text) << '\n';
  };
}

selected_cases select_cases(const invocation& call, const selection& chosen) {
  auto found = select(call.kernels, chosen);
  if (!chosen.pattern_files.empty() &&
      std::ranges::none_of(found.cases, [](const auto& c) { return c.outline.pattern != nullptr; }))
    throw input_error("--patterns matches no case: it is for the family sparse");
  if (!chosen.matrix_files.empty() &&
      std::ranges::none_of(found.cases, [](const auto& c) { return c.outline.matrix != nullptr; }))
    throw input_error("--matrix matches no case: it is for the family spmv");
  std::ranges::for_each(found.warnings, warning_printer(call));
  for (const auto& note : found.notes)
    call.err << "rafter: some cases are skipped: " << note << '\n';
  return found;
}

std::vector<std::string> chosen_backends(const catalogue& from, const axis_options& axes) {
  if (!axes.contains("backend")) return {from.backends.front()};
  const auto choices = parse_axes(from, axes);
  std::vector<std::string> names;
  for (const auto& value : choices.at("backend").values) names.push_back(value.text());
  return names;
}

}  // namespace rafter
