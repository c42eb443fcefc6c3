#pragma once

#include "cli/fake_device.hpp"
#include "rafter/benchmarks/cli/main.hpp"
#include "scratch.hpp"

namespace rafter::testing {

/// Runs commands in this process, on the fake device.
class Commands : public ::testing::Test {
 protected:
  int call(std::vector<std::string> words) {
    words.insert(words.begin(), "rafter");
    std::ostringstream to_out;
    std::ostringstream to_err;
    const int status = main(words, fake_catalogue(starts), to_out, to_err);
    out = to_out.str();
    err = to_err.str();
    return status;
  }

  /// The one line with which a command is refused.
  std::string complaint(const std::vector<std::string>& words) {
    const int status = call(words);
    return status == 2 && err.find('\n') == err.size() - 1 ? err
                                                           : "status " + std::to_string(status);
  }

  int starts = 0;
  std::string out, err;
  scratch folder;
};

}  // namespace rafter::testing
