#include "rafter/cli/options.hpp"

#include "rafter/harness/axes.hpp"
#include "rafter/model/error.hpp"
#include "rafter/model/units.hpp"
#include "rafter/results/machine_file.hpp"

namespace rafter {

void add_format_option(command& to, output_format& format) {
  to.options.push_back({"--format", "FORMAT", "table (the default), json or csv",
                        [&format](const std::string& text) {
                          const auto name = lower_case(text);
                          if (name != "table" && name != "json" && name != "csv") {
                            throw input_error("unknown format '" + text +
                                              "': choose from table, json, csv");
                          }
                          format = name == "json"  ? output_format::json
                                   : name == "csv" ? output_format::csv
                                                   : output_format::table;
                        }});
}

void add_selection_options(command& to, selection& chosen) {
  to.options.push_back({"selection", "", "FAMILY or FAMILY/KERNEL words (default: a curated suite)",
                        [&chosen](const std::string& word) { chosen.words.push_back(word); }});
  to.options.push_back({"--filter", "REGEX", "Keep the cases whose names match",
                        [&chosen](const std::string& regex) {
                          chosen.filter += (chosen.filter.empty() ? "" : "|") + regex;
                        }});
  to.options.push_back(
      {"--set", "NAME=LIST", "Values for a parameter of the tuned traversals",
       [&chosen](const std::string& setting) { chosen.settings.push_back(setting); }});
  for (const auto& definition : axis_definitions()) {
    const auto take = [&chosen, &definition](const std::string& values) {
      const auto [entry, is_new] = chosen.axes.emplace(definition.name, values);
      if (!is_new) entry->second += "," + values;
    };
    to.options.push_back({"--" + definition.name, "LIST", definition.help, take,
                          "Axes, each a comma-separated list or 'all'"});
  }
}

void add_machine_options(command& to, measure_options& options) {
  auto& peak = options.peak_bytes_per_second;
  to.options.push_back(
      {"--threads", "N", "CPU threads (default: one a core)", [&options](const std::string& text) {
         options.start.threads = static_cast<int>(parse_integer(text, "--threads", 1, max_threads));
       }});
  to.options.push_back(
      {"--peak", "GBPS", "The first back end's datasheet bandwidth",
       [&peak](const std::string& text) { peak = parse_bandwidth(text, "--peak"); }});
  to.options.push_back(
      {"--machine", "FILE", "A JSON file whose peak_GBps applies without --peak",
       [&peak](const std::string& path) { peak = peak.value_or(read_machine_peak(path)); }});
}

std::vector<benchmark_case> select_cases(const invocation& call, const selection& chosen) {
  auto [cases, notes] = select(call.kernels, chosen);
  for (const auto& note : notes) call.err << "rafter: left out: " << note << '\n';
  return cases;
}

std::vector<std::string> chosen_backends(const catalogue& from, const axis_options& axes) {
  if (!axes.contains("backend")) return {from.backends.front()};
  const auto choices = parse_axes(from, axes);
  std::vector<std::string> names;
  for (const auto& value : choices.at("backend").values) names.push_back(value.text());
  return names;
}

}  // namespace rafter
