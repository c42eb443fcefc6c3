#include "rafter/benchmarks/cli/verdicts.hpp"

#include <algorithm>

#include "rafter/benchmarks/host/interrupt.hpp"
#include "rafter/benchmarks/host/startup.hpp"
#include "rafter/benchmarks/regress/comparison_view.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

verdict_settings::renderer renderer_for(const std::string& file) {
  const auto name = lower_case(file);
  if (name.ends_with(".json")) return comparison_json;
  if (name.ends_with(".md")) return comparison_markdown;
  if (name.ends_with(".xml")) return comparison_junit;
  if (name.ends_with(".csv")) return comparison_csv;
  if (name.ends_with(".html")) return comparison_html;
  throw input_error("--out must end in .json, .md, .xml, .csv or .html, not '" + file + "'");
}

}  // namespace

void add_verdict_options(command& to, verdict_settings& s) {
  to.options.insert(
      to.options.end(),
      {{"--threshold", "PERCENT",
        "Smallest change in time that counts as a regression (default: 5%)",
        [&s](const std::string& text) {
          s.threshold = parse_percent(text, "--threshold", 0, 1e4) / 100;
        }},
       {"--time", "CLOCK", "Which time of a benchmark to judge: real (the default) or cpu",
        [&s](const std::string& text) {
          s.cpu_time = one_of(text, "--time", {"real", "cpu"}) == 1;
        }},
       {"--strict", "", "Exit with status 3 if a case is inconclusive or incomparable",
        [&s](const std::string&) { s.strict = true; }},
       {"--allow", "REGEX", "Do not fail if the matching cases are slower or missing",
        [&s](const std::string& text) { s.allowed.emplace_back(text, "--allow"); }},
       {"--out", "FILE", "Also save the verdicts, as .json, .md, JUnit .xml, .csv or .html",
        [&s](const std::string& name) {
          s.files.emplace_back(renderer_for(name), output_file(name));
        }}});
  add_format_option(to, s.format);
}

int deliver(const invocation& call, const verdict_settings& settings,
            const std::function<comparison()>& compare) {
  const original_cpus unbound;
  comparison result;
  try {
    result = compare();
  } catch (const input_error& error) {
    // An older summary would otherwise be shown as this one.
    for (const auto& [render, file] : settings.files) {
      if (render == comparison_markdown || render == comparison_junit || render == comparison_html)
        file.write(render({.error = error.what()}));
    }
    throw;
  }
  result.strict = settings.strict;
  for (auto& c : result.cases) {
    // A wrong result is no change that one could accept.
    c.allowed =
        c.outcome != verdict::failed && (c.blocks() || c.undecided()) &&
        std::ranges::any_of(settings.allowed, [&](const pattern& p) { return p.found_in(c.name); });
  }
  const auto any = [&](const auto& test) { return std::ranges::any_of(result.cases, test); };
  if (interruption() != 0) {
    result.error = "the gate was interrupted";
  } else if (result.note.empty() &&
             !any([](const auto& c) { return c.ratio || c.outcome == verdict::failed; })) {
    const auto other =
        std::ranges::find(result.cases, verdict::incomparable, &compared_case::outcome);
    result.error = "no case of '" + result.base + "' and '" + result.next + "' is comparable: " +
                   (other != result.cases.end()
                        ? "they are from other machines or sizes (" + other->reason + ")"
                        : "none has a time on both sides");
  }
  for (const auto& [render, file] : settings.files) file.write(render(result));
  call.out << (settings.format == output_format::json  ? comparison_json
               : settings.format == output_format::csv ? comparison_csv
                                                       : comparison_text)(result);

  // The first runs of a history must pass with the command that will later draw it.
  std::error_code absent;
  const bool young = result.runs.size() < 3 && std::filesystem::is_directory(result.base, absent);
  for (const auto& [format, file] : settings.plots) {
    if (young) {
      warning_printer(call)("'" + file.name() + "' is not drawn until the history has three runs");
    } else {
      file.write(draw(histories_chart(result), format));
    }
  }

  if (interruption() != 0) return killed_by_signal + interruption();
  if (!result.error.empty()) throw input_error(result.error);
  if (any([](const auto& c) { return c.blocks(); })) return finding;
  return settings.strict && any([](const auto& c) { return c.undecided(); }) ? undecided : fine;
}

}  // namespace rafter
