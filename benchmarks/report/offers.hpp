#pragma once

#include <set>

#include "rafter/benchmarks/report/findings.hpp"
#include "rafter/benchmarks/report/weights.hpp"

// What a buyer decides from.
namespace rafter {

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

/// The one layout for all the measured machines.
struct common_layout {
  struct cost {
    size_t platform;
    factor times;  ///< Over the best one layout there, as a geometric mean over the problems.
    std::string local_best;
  };
  std::string name;
  size_t problems;
  std::vector<cost> costs;
};

struct decision {
  std::vector<rated_problem> problems;
  std::vector<weight> weights;
  std::optional<size_t> baseline;
  std::vector<offer> offers;  ///< Best first, and then those without a score by their triad.
  /// For each halved or doubled weight under which another offer wins, a sentence.
  std::vector<std::string> upsets;
  std::optional<common_layout> layout;
  std::vector<std::string> warnings;
};

struct decision_options {
  std::optional<std::string> baseline, weights_file;
};

/// Throws input_error.
decision decide(const study& all, const findings& found, const decision_options& options);

/// The weighted geometric mean over one weight's problems, if both platforms have them all.
std::optional<double> relative_rate(const decision& d, const weight& w, size_t platform,
                                    size_t baseline);

std::vector<std::string> broken_rules(const study& all, size_t platform);
std::optional<common_layout> choose_common_layout(const study& all);

}  // namespace rafter
