#include <memory>

#include "rafter/benchmarks/cli/options.hpp"
#include "rafter/benchmarks/select/axis_choices.hpp"
#include "rafter/benchmarks/support/json.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

struct list_settings {
  selection chosen;
  output_format format = output_format::table;
};

std::string as_text(const catalogue& from, const std::vector<benchmark_case>& cases) {
  std::string text;
  for (const auto& c : cases) text += c.name + '\n';
  text += "\nCases: " + std::to_string(cases.size()) + "\n";
  text += wrapped("Kernels: " + joined(kernel_words(from)));
  text += "Options that select cases, and the values that 'all' stands for:\n";
  for (const auto& definition : axis_definitions()) {
    const auto values = all_values(from, definition);
    auto name = "  " + option_of(definition.name);
    name.resize(17, ' ');
    if (!values.empty()) text += wrapped(name + joined(values), name.size());
  }
  return text;
}

std::string as_json(const catalogue& from, const std::vector<benchmark_case>& cases) {
  json_writer json;
  json.object([&] {
    json.key("cases").array(cases, [&](const benchmark_case& c) {
      json.object([&] {
        json.member("name", c.name);
        json.member("family", c.source->family);
        json.member("kernel", c.outline.kernel.name);
        for (const auto& a : c.axes) json.member(a.name, a.value);
      });
    });
    json.member("kernels", kernel_words(from));
    json.key("axes").object([&] {
      for (const auto& definition : axis_definitions())
        json.member(definition.name, all_values(from, definition));
    });
  });
  return json.str();
}

std::string as_csv(const std::vector<benchmark_case>& cases) {
  std::vector<std::string> titles{"name", "family", "kernel"};
  for (const auto& definition : axis_definitions()) titles.push_back(definition.name);
  auto text = csv_line(titles);
  for (const auto& c : cases) {
    std::vector<std::string> cells{c.name, c.source->family, std::string(c.outline.kernel.name)};
    for (const auto& definition : axis_definitions())
      cells.push_back(text_on(c.axes, definition.name));
    text += csv_line(cells);
  }
  return text;
}

int list(const invocation& call, list_settings& settings) {
  start_options start;
  settle_threads(call, settings.chosen, start);
  const auto cases = select_cases(call, settings.chosen).cases;
  print(call, {as_text(call.kernels, cases), as_json(call.kernels, cases), as_csv(cases)},
        settings.format);
  return fine;
}

}  // namespace

command list_command() {
  const auto settings = std::make_shared<list_settings>();
  command c{"list",
            "List the benchmark cases, and the options that select them",
            "  rafter list\n  rafter list stencil --order all --filter blocked",
            {},
            [settings](const invocation& call) { return list(call, *settings); }};
  add_selection_options(c, settings->chosen);
  add_format_option(c, settings->format);
  return c;
}

}  // namespace rafter
