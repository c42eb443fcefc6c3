#include "rafter/benchmarks/cli/main.hpp"

#include <algorithm>
#include <csignal>
#include <iostream>
#include <sstream>

#include "rafter/benchmarks/cli/kernel_commands.hpp"
#include "rafter/benchmarks/cli/parser.hpp"
#include "rafter/benchmarks/host/interrupt.hpp"
#include "rafter/benchmarks/host/startup.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

int complain(std::ostream& err, const std::string& message, exit_status status) {
  err << "rafter: " + shortened(printable(message), 1000) + '\n';
  return status;
}

int dispatch(const invocation& call) {
  auto commands = kernel_commands();
  commands.insert(commands.end(), {compare_command(), gate_command(), bisect_command(),
                                   report_command(), check_command(), accept_command()});
  const command* chosen = nullptr;
  call.world.together([&] { chosen = parse(commands, call.words, call); });
  const int status = chosen != nullptr ? chosen->run(call) : fine;
  // After a hang-up the terminal is gone, which the status already says.
  if (call.out.flush() || status > killed_by_signal) return status;
  if (pipe_broke()) return killed_by_signal + SIGPIPE;
  throw input_error("cannot write to standard output");
}

}  // namespace

int main(const std::vector<std::string>& words, const catalogue& kernels, std::ostream& out,
         std::ostream& err) {
  std::vector<std::string> own;
  std::vector<std::string> kokkos_flags;
  const auto dashes = std::find(words.begin(), words.end(), "--");
  const auto is_as = [](const std::string& word) {
    return word == "--as" || word.starts_with("--as=");
  };
  const bool runs_another =
      words.size() > 1 && (words[1] == "profile" || std::any_of(words.begin(), dashes, is_as));
  const auto end = runs_another ? dashes : words.end();
  for (auto word = words.begin() + 1; word < end; ++word)
    (word->starts_with("--kokkos-") ? kokkos_flags : own).push_back(*word);
  const std::vector<std::string> passed(end == words.end() ? end : end + 1, words.end());
  reveal_hidden_variables();
  // Google Benchmark's tools give a program only that library's flags.
  const auto is_librarys = [](const std::string& word) { return word.starts_with("--benchmark_"); };
  if (std::any_of(own.begin(), own.end(), is_librarys) && own[0].starts_with('-'))
    own.insert(own.begin(), "run");
  std::replace(own.begin(), own.end(), std::string("--benchmark_list_tests"),
               std::string("--benchmark_list_tests=true"));
  std::erase(own, "--benchmark_filter=");
  forget_interrupts();
  ranks world;
  std::ostringstream unheard;
  try {
    if (!own.empty() && (own[0] == "run" || own[0] == "machine" || own[0] == "network"))
      world.join(own[0] == "network");
    const bool speaks = world.rank() == 0;
    return dispatch({kernels, words.front(), own, kokkos_flags, world, speaks ? out : unheard,
                     speaks ? err : unheard, passed});
  } catch (const shared_error& failure) {
    return complain(world.rank() == 0 ? err : unheard, failure.what(),
                    failure.wrong ? finding : bad_input);
  } catch (const std::exception& failure) {
    const auto status =
        dynamic_cast<const wrong_result*>(&failure) != nullptr ? finding : bad_input;
    complain(err, (world.size() > 1 ? world.name() + ": " : "") + failure.what(), status);
    world.abort(status);
    return status;
  }
}

int main(int argc, char** argv, const catalogue& kernels) {
  survive_broken_pipes();
  return main({argv, argv + argc}, kernels, std::cout, std::cerr);
}

}  // namespace rafter
