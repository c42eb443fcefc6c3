#pragma once

#include "rafter/benchmarks/cli/command.hpp"

namespace rafter {

/// Hands each option its values, and returns the chosen command; or none, after printing help or
/// the version. Throws input_error for bad usage.
const command* parse(const std::vector<command>& commands, std::vector<std::string> words,
                     const invocation& call);

}  // namespace rafter
