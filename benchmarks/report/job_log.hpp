#pragma once

#include <string>
#include <vector>

#include "rafter/benchmarks/support/input_file.hpp"

// What a launcher does to another benchmark's output.
namespace rafter {

struct log_line {
  size_t number;
  std::string rank;  ///< Empty if no tag names one.
  std::string text;  ///< Trimmed, and without the tag.
};

/// Knows the tags of Open MPI ("[1,0]<stdout>:"), MPICH and Intel MPI ("[0]"), and srun ("0:").
std::vector<log_line> log_lines(const input_file& file);

/// Throws input_error once a log shows results of several processes. Each of them may have had a
/// device to itself or a share of one, so neither the fastest nor their sum is known to be right.
class one_process_check {
 public:
  explicit one_process_check(const input_file& file) : file_(file) {}

  /// A line that the benchmark prints once, when it starts.
  void saw_banner();
  void saw_header(const log_line& line);
  void saw_result(const log_line& line);

 private:
  [[noreturn]] void fail(const log_line& line, const std::string& processes) const;

  const input_file& file_;
  std::string rank_;
  size_t running_ = 0;  ///< Banners that no table has followed yet.
  bool after_banner_ = false;
};

}  // namespace rafter
