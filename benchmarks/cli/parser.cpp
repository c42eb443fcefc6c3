#include "rafter/benchmarks/cli/parser.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>

#include "rafter/benchmarks/host/build.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/output_file.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

void add_options(CLI::App& to, const command& c) {
  to.group(c.summary.empty() ? "" : "Commands");
  for (const auto& o : c.options) {
    if (o.name.starts_with("-") && o.value_name.empty()) {
      to.add_flag_callback(o.name, [&o] { o.take(""); });
      continue;
    }
    const auto take = [&o](const CLI::results_t& values) {
      std::for_each(values.begin(), values.end(), o.take);
      return true;
    };
    auto* added = to.add_option(o.name, CLI::callback_t(take))->type_name(o.value_name)->take_all();
    if (!o.name.starts_with("-")) added->expected(0, -1)->allow_extra_args();
  }
}

std::string version_text(const catalogue& from) {
  return "rafter " + from.build.version + " " + from.build.commit + " for " +
         joined(from.backends) + " on " + instruction_set() + " CPUs";
}

/// CLI11 would only say that the word was not expected.
void require_command(CLI::App& among, const std::vector<std::string>& words, size_t at) {
  std::vector<std::string> names;
  for (auto* sub : among.get_subcommands({})) {
    if (at < words.size() && sub->get_name() == words[at])
      return require_command(*sub, words, at + 1);
    if (!sub->get_group().empty()) names.push_back(sub->get_name());
  }
  if (names.empty() ||
      (at < words.size() && words[at].starts_with("-") && words[at].find_first_of("hv") <= 2))
    return;
  if (at >= words.size() || words[at].starts_with("-"))
    throw input_error((at == 0 ? "no command was given" : words[0] + " needs a subcommand") +
                      suggestion("", names));
  throw input_error("unknown command '" + words[at] + "'" + suggestion(words[at], names));
}

void protect_inputs(const command& c, const CLI::App& parsed, const invocation& call) {
  std::vector<std::string> outputs;
  std::vector<std::string> inputs{call.program};
  for (const auto& flag : call.kokkos_flags) {
    if (flag.starts_with("--kokkos-tools-libs=")) inputs.push_back(flag.substr(flag.find('=') + 1));
  }
  for (const auto& o : c.options) {
    const bool positional = !o.name.starts_with("-");
    for (const auto& value : parsed.get_option(o.name)->results()) {
      if (o.name == "--out" || o.name == "--plot" || o.name == "--benchmark_out") {
        outputs.push_back(value);
      } else if (o.name == "--machine") {
        inputs.push_back(value);
        for (const auto& name : split(value, ",")) inputs.push_back(name);
      } else if (positional ? o.name != "selection" : o.value_name == "FILE") {
        inputs.push_back(value);
        // A label may come before the file.
        for (size_t at = 0; positional && (at = value.find('=', at)) != std::string::npos;)
          inputs.push_back(value.substr(++at));
      }
    }
  }
  refuse_to_replace(outputs, inputs);
}

}  // namespace

const command* parse(const std::vector<command>& commands, std::vector<std::string> words,
                     const invocation& call) {
  const auto program = std::filesystem::path(call.program).filename().string();
  std::map<std::string, CLI::App*> parsers;
  CLI::App app("", program);
  app.set_version_flag("--version", version_text(call.kernels));
  app.require_subcommand(0, 1);
  // CLI11's own layout differs between its versions, and the newer ones reflow the examples.
  app.formatter_fn([&](const CLI::App* asked, const std::string&, CLI::AppFormatMode) {
    for (const auto& c : commands) {
      if (parsers.at(c.name) == asked) return command_help(program, c, commands, call.kernels);
    }
    return program_help(program, commands);
  });

  for (const auto& c : commands) {
    const auto path = split(c.name, " ");
    parsers[c.name] = (path.size() == 1 ? &app : parsers.at(path[0]))->add_subcommand(path.back());
    add_options(*parsers[c.name], c);
  }

  require_command(app, words, 0);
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
    if (!c.run || !parsers[c.name]->parsed()) continue;
    protect_inputs(c, *parsers[c.name], call);
    return &c;
  }
  throw input_error("no command was given: see --help");
}

}  // namespace rafter
