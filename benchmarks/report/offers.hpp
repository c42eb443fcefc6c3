#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "rafter/benchmarks/report/findings.hpp"

// What a buyer decides from.
namespace rafter {

/// One platform's best variant of a problem.
struct best_rate {
  double rate = 0;
  double noise = 0;
  bool is_bound = false;  ///< A prediction that is only an upper bound.
};

struct rated_problem {
  std::string name;
  std::string kernel;                ///< FAMILY/KERNEL. A profiled kernel's family is "profile".
  std::map<size_t, best_rate> best;  ///< By platform, of its own kind of figures.
  double seconds = 0;                ///< Of a profiled kernel, on the first platform that has it.

  std::string family() const { return kernel.substr(0, kernel.find('/')); }
};

/// Without those of tables. One that failed on a platform has no rate there.
std::vector<rated_problem> rate_problems(const report_data& all);

/// A family, or a row of the user's table.
struct weight {
  std::string name;
  double value;
  std::map<size_t, double> shares;  ///< Of its problems, by their places. They add up to 1.
};

/// The families weigh alike.
std::vector<weight> default_weights(const report_data& all,
                                    const std::vector<rated_problem>& problems);
/// From a table, or from the times in a profile. Throws input_error.
std::vector<weight> read_weights(const std::string& path, const report_data& all,
                                 const std::vector<rated_problem>& problems);

struct offer {
  size_t platform = 0;
  std::optional<double> score;
  std::optional<double> per_price, per_watt;  ///< Of all the devices on offer.
  double uncertainty = 0;                     ///< As a fraction of the score.
  int rank = 0;                               ///< Tied offers share one. 0 without a score.
  bool tied = false;
  bool is_bound = false;  ///< Its score rests on predictions that are only upper bounds.
  std::optional<double> triad;
  std::vector<std::string> missing;  ///< The weighted problems that it lacks.
  std::vector<std::string> rules_broken;
};

struct decision {
  std::vector<rated_problem> problems;
  std::vector<weight> weights;
  std::optional<size_t> baseline;
  std::vector<offer> offers;  ///< Best first, and then those without a score by their triad.
  /// For each halved or doubled weight under which another offer wins, a sentence.
  std::vector<std::string> sensitivity;
  std::optional<best_choice> layout;
  std::vector<std::string> warnings;
};

struct decision_options {
  std::optional<std::string> baseline, weights_file;
};

/// Throws input_error.
decision decide(const report_data& all, const findings& found, const decision_options& options);

/// The weighted geometric mean over one weight's problems, if both platforms have them all.
std::optional<double> relative_rate(const decision& d, const weight& w, size_t platform,
                                    size_t baseline);

std::vector<std::string> broken_rules(const report_data& all, size_t platform);

}  // namespace rafter
