#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "rafter/benchmarks/core/factor.hpp"
#include "rafter/benchmarks/report/inputs.hpp"

namespace rafter {

struct variant_scores {
  struct cell {
    const report_entry* entry = nullptr;  ///< Null if it is missing there.
    double application = 0;
    std::optional<double> architectural;
  };

  std::string name;
  std::vector<cell> cells;  ///< For each of the problem's platforms.
  double application = 0;
  std::optional<double> architectural;
  // Over the platforms on which it ran.
  size_t supported = 0;
  double application_supported = 0;
  std::optional<double> architectural_supported;
  std::set<std::string> doubts;
};

/// The one layout, or else variant, that serves several platforms best.
struct best_choice {
  struct cost {
    size_t platform = 0;
    /// Its time over that of the best one choice there; empty if it did not run.
    std::optional<factor> times;
    std::string local_best;

    bool tie() const { return times && times->judge() == factor::within_noise; }
  };

  std::string key;   ///< "field_last"
  std::string name;  ///< "field_last (SoA)"
  bool is_layout = true;
  size_t problems = 1;
  std::vector<cost> costs;
  std::vector<std::string> ties;  ///< The others that ran as widely, and are within noise of it.
  /// The rest of those, with their mean costs against it; fastest first.
  std::vector<std::pair<std::string, factor>> rivals;
  std::set<std::string> doubts;
};

struct problem_findings {
  std::string name;
  bool is_secondary = false;  ///< Predicted or imported, beside figures of a better kind.
  std::vector<size_t> platforms;
  std::vector<variant_scores> variants;  ///< Most portable first.
};

/// Points into the data.
struct findings {
  std::string against;  ///< "roof" or "peak".
  std::vector<problem_findings> problems;
  /// For each platform its best triad, or else its fastest case; null if it has no bandwidth.
  std::vector<const report_entry*> headline;
  std::vector<std::string> warnings;
  std::set<std::string> doubts;  ///< Of any result.
  bool has_gaps = false;         ///< Some variant did not run on all its problem's platforms.
  /// By problem, where there is a choice.
  std::vector<std::pair<std::string, best_choice>> answers;
};

/// An empty `against` takes the basis that most platforms have.
findings analyse(const report_data& all, std::string against);

/// The most portable choice in one problem.
std::optional<best_choice> choose_for_problem(const problem_findings& problem);
/// The one layout for all the problems of the measured machines.
std::optional<best_choice> choose_common_layout(const report_data& all);

}  // namespace rafter
