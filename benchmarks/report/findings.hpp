#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "rafter/benchmarks/report/study.hpp"

namespace rafter {

struct variant_scores {
  struct cell {
    const study_entry* entry = nullptr;  ///< Null if it is missing there.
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

/// The one layout, or else variant, that serves all of a problem's platforms best.
struct best_choice {
  struct cost {
    /// Its time over that platform's own best; empty if it did not run.
    std::optional<factor> times;
    std::string local_best;

    bool tie() const { return times && times->judge() == factor::within_noise; }
  };

  std::string name;
  bool is_layout = false;
  std::vector<cost> costs;        ///< For each of the problem's platforms.
  std::vector<std::string> ties;  ///< Other choices that noise does not tell from it anywhere.
  /// The others that ran on as many platforms, with their mean costs against it; fastest first.
  std::vector<std::pair<std::string, factor>> rivals;
  std::set<std::string> doubts;
};

struct problem_findings {
  std::string name;
  std::vector<size_t> platforms;
  std::vector<variant_scores> variants;  ///< Most portable first.
  std::optional<best_choice> answer;     ///< If there is a choice.
};

/// Points into the study.
struct findings {
  std::string against;  ///< "roof" or "peak".
  std::vector<problem_findings> problems;
  /// For each platform its best triad, or else its fastest case; null if it has no bandwidth.
  std::vector<const study_entry*> headline;
  std::vector<std::string> warnings;
};

/// An empty `against` takes the basis that most platforms have.
findings analyse(const study& all, std::string against);

std::optional<best_choice> choose_for_all(const problem_findings& problem);

}  // namespace rafter
