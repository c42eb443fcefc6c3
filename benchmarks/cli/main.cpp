#include "rafter/cli/main.hpp"

#include <algorithm>
#include <cctype>
#include <iostream>

#include "rafter/cli/parser.hpp"
#include "rafter/model/error.hpp"

namespace rafter {
namespace {

/// Messages quote the user's text, which must neither break the line nor steer the terminal.
int complain(std::ostream& err, std::string message, exit_status status) {
  std::replace_if(
      message.begin(), message.end(), [](unsigned char c) { return std::iscntrl(c); }, ' ');
  err << "rafter: " << message << '\n';
  return status;
}

}  // namespace

int main(const std::vector<std::string>& words, const catalogue& kernels, std::ostream& out,
         std::ostream& err) {
  invocation call{kernels, words.front(), {}, out, err};
  std::vector<std::string> own;
  for (size_t i = 1; i < words.size(); ++i) {
    (words[i].starts_with("--kokkos-") ? call.kokkos_flags : own).push_back(words[i]);
  }
  try {
    const std::vector<command> commands{run_command(), list_command(), machine_command()};
    const command* chosen = parse(commands, own, call);
    const int status = chosen != nullptr ? chosen->run(call) : fine;
    return out.flush() ? status : complain(err, "cannot write to standard output", bad_input);
  } catch (const wrong_result& failure) {
    return complain(err, failure.what(), finding);
  } catch (const std::exception& failure) {
    return complain(err, failure.what(), bad_input);
  }
}

int main(int argc, char** argv, const catalogue& kernels) {
  return main({argv, argv + argc}, kernels, std::cout, std::cerr);
}

}  // namespace rafter
