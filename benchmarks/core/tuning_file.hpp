#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rafter/model/problem.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {

struct trial {
  tuning_values configuration;
  std::vector<double> seconds;
  double relative = 1;  ///< Its time over the default's, from samples taken in turn.
  bool verified = false;
  std::string error;  ///< What verification found wrong.
};

struct tuning_winner {
  tuning_values configuration;  ///< The default, unless another is really faster.
  interval gain;                ///< The default's time over the best finalist's, at 95%.
};

/// The search for one case, at one shape, on one machine.
struct tuned_case {
  std::string name;
  std::string backend;
  std::string device;
  int64_t units = 0;
  std::vector<int64_t> shape;
  tuning_values defaults;
  int64_t candidates = 0;
  std::string space;  ///< A checksum of the candidates.
  std::vector<trial> trials;
  std::optional<tuning_winner>
      winner;  ///< Empty if the search was interrupted, or the case is wrong.

  bool on_machine_of(const tuned_case& other) const {
    return backend == other.backend && device == other.device && units == other.units;
  }
  bool same_search_as(const tuned_case& other) const {
    return name == other.name && on_machine_of(other) && shape == other.shape &&
           defaults == other.defaults && space == other.space;
  }
};

/// Adds a search to the saved ones. It keeps what another command has saved for the same search.
void merge_search(std::vector<tuned_case>& saved, tuned_case search);

/// Kernel Tuner's T4 results, with the winners in its metadata.
std::string to_t4(std::vector<tuned_case> cases);
/// Throws input_error for a file that `rafter tune` did not write.
std::vector<tuned_case> read_tuning(const std::string& path);

}  // namespace rafter
