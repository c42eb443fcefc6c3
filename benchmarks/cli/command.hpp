#pragma once

#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include "rafter/benchmarks/core/catalogue.hpp"
#include "rafter/benchmarks/ranks/ranks.hpp"

namespace rafter {

enum exit_status { fine = 0, finding = 1, bad_input = 2, undecided = 3, killed_by_signal = 128 };

struct invocation {
  const catalogue& kernels;
  std::string program;
  std::vector<std::string> words;  ///< Without the program and the flags for Kokkos.
  std::vector<std::string> kokkos_flags;
  const ranks& world;
  std::ostream& out;  ///< On rank 0; the others print into nothing.
  std::ostream& err;
  std::vector<std::string> passed;  ///< What follows "--", for another program.
};

/// An option, a flag if it has no `value_name`, or the positional words if `name` has no dashes.
/// Their `value_name` is what the line of usage shows, such as "BASE [NEW]".
/// `take` is called for each value, and throws input_error for a bad one.
/// The parser keeps --out and --plot from replacing an input: a value of --machine, of an option
/// whose `value_name` is FILE, or a positional word that is no selection.
struct option {
  std::string name;
  std::string value_name;
  std::string help;
  std::function<void(const std::string&)> take;
  std::string group = "Options";
  bool required = false;  ///< For help. The command itself checks it.
  /// For help, if the values depend on the build.
  std::function<std::vector<std::string>(const catalogue&)> values;
};

/// A command describes its options as data, so that only the parser pays for compiling CLI11.
struct command {
  std::string name;     ///< A second word puts it under the command that the first names.
  std::string summary;  ///< Help leaves out a command without one.
  std::string examples;
  std::vector<option> options;
  std::function<int(const invocation&)> run;
};

command run_command();
command list_command();
command machine_command();
command space_command();
command tune_command();
command compare_command();
command gate_command();
command bisect_command();
command profile_command();
command worker_command();
command report_command();
command check_command();
command accept_command();
command network_command();
std::vector<command> model_commands();

}  // namespace rafter
