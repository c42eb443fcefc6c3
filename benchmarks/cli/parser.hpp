#pragma once

#include "rafter/benchmarks/cli/command.hpp"

namespace rafter {

/// Hands each option its values, and returns the chosen command; or none, after printing help or
/// the version. Throws input_error for bad usage.
const command* parse(const std::vector<command>& commands, std::vector<std::string> words,
                     const invocation& call);

// The text of --help.
std::string program_help(const std::string& program, const std::vector<command>& all);
std::string command_help(const std::string& program, const command& c,
                         const std::vector<command>& all, const catalogue& kernels);

}  // namespace rafter
