#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "rafter/benchmarks/report/findings.hpp"
#include "rafter/benchmarks/report/rules.hpp"

// What a buyer decides from.
namespace rafter {

/// One platform's best variant of a problem, on all the devices on offer.
struct best_rate {
  double rate = 0;
  double noise = 0;
  bool is_bound = false;  ///< A prediction that is only an upper bound.
  std::optional<double> bytes_per_second;
  std::optional<double> watts;  ///< Of what was measured.
};

struct rated_problem {
  std::string name;
  std::string kernel;                ///< FAMILY/KERNEL. A profiled kernel's family is "profile".
  std::map<size_t, best_rate> best;  ///< By platform, of its own kind of figures.
  double seconds = 0;                ///< Of a profiled kernel, on the first platform that has it.
  std::set<size_t> tried;            ///< The platforms that ran it, if only to fail.
  bool listed = false;               ///< Whether a run of the procurement suite has it on its list.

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

/// Its figures are of all the devices on offer.
struct offer {
  size_t platform = 0;
  std::optional<double> score;
  double uncertainty = 0;  ///< As a fraction of the score.
  std::optional<double> watts;
  bool watts_measured = false;
  std::optional<double> lifetime_cost, units_in_budget;
  std::optional<double> per_price, per_watt, per_lifetime_cost, for_budget;
  /// Whether it can win: no other offer is of a better class. The classes are runs that kept the
  /// rules, other measurements, and predictions.
  bool competes = false;
  int rank = 0;  ///< Tied offers share one. 0 unless it competes and has a score.
  bool tied = false;
  bool is_bound = false;  ///< Its score rests on predictions that are only upper bounds.
  bool of_suite = false;
  std::optional<double> triad;
  std::vector<std::string> missing;  ///< The weighted problems that it lacks.
  broken_rules broken;

  std::vector<std::string> rules_broken() const;
};

/// The largest uncertainty that the run rules allow.
inline constexpr double most_noise = 0.1;

/// Whether a lead by this factor is within the noise of the two.
bool is_tie(const offer& a, const offer& b, double lead);

/// A figure by which offers are ranked.
struct criterion {
  std::optional<double> offer::* figure;
  const char* words;
};
inline constexpr criterion criteria[] = {{&offer::score, "score"},
                                         {&offer::per_price, "score for its price"},
                                         {&offer::per_watt, "score per watt"},
                                         {&offer::per_lifetime_cost, "score for its lifetime cost"},
                                         {&offer::for_budget, "total score within the budget"}};

struct decision_options {
  std::optional<std::string> baseline, weights_file;
  std::optional<double> budget, years, price_per_kwh;
};

struct decision {
  std::vector<rated_problem> problems;
  std::vector<weight> weights;
  std::optional<size_t> baseline;
  std::vector<offer> offers;  ///< The ranked ones, and then the others by score or else triad.
  /// For each halved or doubled weight under which another offer wins, a sentence.
  std::vector<std::string> sensitivity;
  std::optional<best_choice> layout;
  std::vector<std::string> warnings;
  decision_options terms;
};

/// Throws input_error.
decision decide(const report_data& all, const findings& found, const decision_options& options);

/// The weighted geometric mean over one weight's problems, if both platforms have them all.
std::optional<double> relative_rate(const decision& d, const weight& w, size_t platform,
                                    size_t baseline);

}  // namespace rafter
