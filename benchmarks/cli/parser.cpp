#include "rafter/cli/parser.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>

#include "rafter/model/error.hpp"
#include "rafter/report/text.hpp"

namespace rafter {

const command* parse(const std::vector<command>& commands, std::vector<std::string> words,
                     const invocation& call) {
  const auto program = std::filesystem::path(call.program).filename().string();
  CLI::App app(
      "Which data layout and blocking is fastest here, and how close to the hardware's limit?",
      program);
  app.set_version_flag("--version",
                       "rafter " + call.kernels.build.version + " " + call.kernels.build.commit);
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(28);

  std::vector<std::string> names;
  for (const auto& c : commands) {
    names.push_back(c.name);
    auto* sub = app.add_subcommand(c.name, c.summary)->footer("Examples:\n" + c.examples);
    for (const auto& o : c.options) {
      const auto take = [&o](const CLI::results_t& values) {
        std::for_each(values.begin(), values.end(), o.take);
        return true;
      };
      auto* added = sub->add_option(o.name, take, o.help)
                        ->type_name(o.value_name)
                        ->group(o.group)
                        ->take_all();
      if (!o.name.starts_with("-")) added->expected(0, -1)->allow_extra_args();
    }
  }

  const auto choices = ": choose from " + joined(names) + ", or see " + program + " --help";
  if (words.empty()) throw input_error("no command" + choices);
  if (!words[0].starts_with("-") &&
      std::find(names.begin(), names.end(), words[0]) == names.end()) {
    throw input_error("unknown command '" + words[0] + "'" + choices);
  }
  try {
    std::reverse(words.begin(), words.end());
    app.parse(words);
  } catch (const CLI::Success& request) {
    app.exit(request, call.out, call.err);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    throw input_error(error.what());
  }
  for (const auto& c : commands) {
    if (app.got_subcommand(c.name)) return &c;
  }
  throw input_error("no command" + choices);
}

}  // namespace rafter
