#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rafter/benchmarks/report/study.hpp"

namespace rafter {

/// One platform's best variant of a problem.
struct best_rate {
  double rate = 0;
  double noise = 0;
  std::optional<double> bytes_per_second;
  std::vector<std::string> doubts;
};

struct rated_problem {
  std::string name;
  std::string kernel;                ///< FAMILY/KERNEL. A profiled kernel's family is "profile".
  std::map<size_t, best_rate> best;  ///< By platform, of its own kind of figures.
  double seconds = 0;                ///< Of a profiled kernel, on the first platform that has it.

  std::string family() const { return kernel.substr(0, kernel.find('/')); }
};

/// Without those of tables. One that failed on a platform has no rate there.
std::vector<rated_problem> rate_problems(const study& all);

/// A family, or a row of the user's table.
struct weight {
  std::string name;
  double value;
  std::map<size_t, double> shares;  ///< Of its problems, by their places. They add up to 1.
};

/// The families weigh alike.
std::vector<weight> default_weights(const study& all, const std::vector<rated_problem>& problems);
/// From a table, or from the times in a profile. Throws input_error.
std::vector<weight> read_weights(const std::string& path, const study& all,
                                 const std::vector<rated_problem>& problems);

}  // namespace rafter
