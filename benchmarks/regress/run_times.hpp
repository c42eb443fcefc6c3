#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace rafter {

inline constexpr auto whole_run = "(whole run)";
inline constexpr auto outside_kernels = "(outside kernels)";

/// The times of one case in one start of a program, in their order.
struct case_times {
  struct block {
    int64_t calls;
    double seconds;
  };

  std::vector<block> blocks;
  double other_seconds = 0;    ///< Before Kokkos starts, and after the last launch.
  double first = 0, last = 0;  ///< Its launches' places among all, from 0 to 1.

  int64_t calls() const;
  double seconds() const;
  void append(const case_times& later);
};

/// By the tool's labels, and with `whole_run` and `outside_kernels`.
using run_times = std::map<std::string, case_times>;

/// From the tool's files in `folder`, of a program that lived for `seconds`. Empty without a file.
run_times read_run_times(const std::string& folder, double seconds);

/// Gives both sides' labels the names that users see. If a function's unlabelled kernels differ in
/// number, they cannot be matched, and are judged together.
void give_readable_names(std::array<run_times, 2>& runs);

/// For each start, the logarithm of a case's total time in the new build over that in the base.
/// The program's own spikes return at the same launches in every start, and count. Those of the
/// machine do not, and are left out.
std::vector<double> total_time_ratios(const std::vector<std::array<case_times, 2>>& starts);

}  // namespace rafter
