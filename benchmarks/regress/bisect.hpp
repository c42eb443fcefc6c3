#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rafter/benchmarks/regress/gate.hpp"
#include "rafter/benchmarks/support/output.hpp"

namespace rafter {

struct bisect_options {
  std::string good, bad;  ///< As git names commits.
  std::string build;      ///< A command of the shell.
  std::string program;    ///< Within a checkout.
  gate_options gate;      ///< Without its programs.
  std::function<void(const std::string&)> say;
};

struct tried_commit {
  std::string commit, subject;
  enum { good, slow, skipped } outcome = skipped;
  std::optional<interval> ratio;  ///< Of the followed case, to GOOD.
  std::string reason;
};

struct bisection {
  std::string followed;  ///< The case that decides each commit. Empty if BAD is not slower.
  std::optional<tried_commit> first_slow;
  std::vector<std::string> untested;  ///< Skipped commits just before it, which may be the cause.
  comparison cases;  ///< Of that commit against the last good one, or else of BAD against GOOD.
  std::vector<tried_commit> tried;
};

/// Works on the repository of the working folder, which it only reads. Throws input_error. After an
/// interrupt it returns what has been tried.
bisection bisect(const bisect_options& options);

/// The CSV has a row for each commit that was tried.
output describe(const bisection& result);

}  // namespace rafter
