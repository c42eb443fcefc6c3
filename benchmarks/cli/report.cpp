#include <array>
#include <memory>

#include "rafter/benchmarks/cli/options.hpp"
#include "rafter/benchmarks/host/startup.hpp"
#include "rafter/benchmarks/report/views.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/output_file.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

struct report_settings {
  std::vector<std::string> inputs;
  std::vector<std::string> machines;
  std::vector<std::string> files;
  std::string against;
  decision_options deciding;
  table_values values = table_values::automatic;
  output_format format = output_format::table;
};

int write_report(const invocation& call, const report_settings& settings) {
  if (settings.inputs.empty()) throw input_error("report needs at least one [LABEL=]FILE");
  if (settings.deciding.years.has_value() != settings.deciding.price_per_kwh.has_value())
    throw input_error("the lifetime cost needs both --years and --price-per-kwh");
  for (const auto& name : settings.files) {
    const auto ending = lower_case(std::filesystem::path(name).extension().string());
    if (!ending.empty()) one_of(ending, "ending of --out", {".html", ".htm", ".json", ".csv"});
  }
  const std::vector<output_file> files(settings.files.begin(), settings.files.end());
  const original_cpus unbound;

  auto all = read_inputs(settings.inputs, settings.values);
  for (const auto& path : settings.machines) {
    read_machine_facts(all, path);
    all.files.push_back({path});
  }
  if (const auto& weights = settings.deciding.weights_file) all.files.push_back({*weights});
  add_checksums(all);
  judge_cache_fit(all);
  const auto found = analyse(all, settings.against);
  const auto ranked = decide(all, found, settings.deciding);
  const auto numbers = report_output(all, found, ranked);
  for (size_t i = 0; i < files.size(); ++i) {
    const auto name = lower_case(settings.files[i]);
    const auto [text, missing_why] = name.ends_with(".json")  ? page{numbers.json, ""}
                                     : name.ends_with(".csv") ? page{numbers.csv, ""}
                                                              : report_page(all, found, ranked);
    files[i].write(text);
    if (!missing_why.empty()) call.err << "rafter: warning: " << missing_why << '\n';
  }
  print(call, numbers, settings.format);
  // The other formats carry them.
  for (size_t i = 0; settings.format == output_format::csv && i < all.warnings.size(); ++i)
    call.err << "rafter: warning: " << printable(all.warnings[i]) << '\n';
  return fine;
}

option amount_option(const char* name, const char* help, std::optional<double>& to, double most) {
  return {name, "NUMBER", help, [=, &to](const std::string& text) {
            // In much of Europe, 100.000 is a hundred thousand.
            if (text.ends_with(".000"))
              throw input_error(std::string(name) + " takes no thousands separator, so '" + text +
                                "' is ambiguous");
            to = parse_number(text, name, 0, most);
          }};
}

}  // namespace

command report_command() {
  const auto s = std::make_shared<report_settings>();
  command c{
      "report",
      "Rank machines and compare layouts, in one HTML page",
      "  rafter report cpu.json gpu.json --out report.html\n"
      "  rafter report a100=cuda.out a100=kokkos.out milan.out --machines prices.csv "
      "--against peak",
      {{"inputs", "[LABEL=]FILE...", "Each a result, a profile, a benchmark's log or a table",
        [s](const std::string& text) { s->inputs.push_back(text); }},
       {"--out", "FILE", "Save the HTML page, or its numbers if FILE ends in .json or .csv",
        [s](const std::string& name) { s->files.push_back(name); }},
       {"--machines", "FILE",
        "A table with the columns label, peak, price, watts, devices and cache",
        [s](const std::string& name) { s->machines.push_back(name); }},
       {"--weights", "FILE", "A table with the columns kernel and weight, or a profile",
        [s](const std::string& name) { s->deciding.weights_file = name; }},
       {"--baseline", "LABEL", "The machine whose score is 1 (default: the first)",
        [s](const std::string& label) { s->deciding.baseline = label; }},
       amount_option("--budget", "Also show how many units of each offer this sum buys",
                     s->deciding.budget, 1e15),
       amount_option("--years", "Also rank by the cost of the price and so many years of power",
                     s->deciding.years, 100),
       amount_option("--price-per-kwh", "For --years, in the currency of the prices",
                     s->deciding.price_per_kwh, 1e6),
       {"--against", "BASIS",
        "roof (measured) or peak (datasheet); by default, what most machines have",
        [s](const std::string& text) {
          s->against = std::array{"roof", "peak"}[one_of(text, "--against", {"roof", "peak"})];
        }},
       {"--values", "KIND", "What the numbers in input tables are: time, rate or efficiency",
        [s](const std::string& text) {
          s->values = static_cast<table_values>(
              1 + one_of(text, "--values", {"time", "rate", "efficiency"}));
        }}},
      [s](const invocation& call) { return write_report(call, *s); }};
  add_format_option(c, s->format);
  return c;
}

}  // namespace rafter
