#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "rafter/benchmarks/core/catalogue.hpp"

namespace rafter {

/// Runs the command in `argv` on a catalogue's kernels, and returns the exit status.
int main(int argc, char** argv, const catalogue& kernels);

/// The same with other streams. `words` begins with the program's name.
int main(const std::vector<std::string>& words, const catalogue& kernels, std::ostream& out,
         std::ostream& err);

}  // namespace rafter
