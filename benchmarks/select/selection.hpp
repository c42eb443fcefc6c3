#pragma once

#include <string>
#include <vector>

#include <memory>
#include "rafter/benchmarks/core/benchmark_case.hpp"
#include "rafter/benchmarks/core/catalogue.hpp"
#include "rafter/model/sparse_pattern.hpp"

namespace rafter {

using matrix_list = std::vector<std::shared_ptr<const sparse_matrix>>;

/// What the user typed.
struct selection {
  std::vector<std::string> words;  ///< FAMILY or FAMILY/KERNEL
  axis_options axes;
  std::vector<std::string> settings;  ///< PARAMETER=VALUE[,VALUE...]
  std::string filter;
  std::string excluded;  ///< Cases that match this are dropped.
  std::vector<std::string> pattern_files, matrix_files;
  matrix_list matrices;      ///< Those of the files, if they have been read already.
  int node_ranks = 1;        ///< That share the memory for those.
  bool procurement = false;  ///< That suite, as far as `words` name its parts.
  int threads = 1;           ///< Up to which the suite measures scaling.
};

struct selected_cases {
  std::vector<benchmark_case> cases;  ///< Never empty. They point into the catalogue.
  std::vector<std::string> notes;     ///< What was left out, and why.
  std::vector<std::string> warnings;  ///< About the files of patterns.
};

inline constexpr size_t max_cases = 100'000;

/// Throws input_error for an unknown name, a value that matches no case, or an empty selection.
selected_cases select(const catalogue& from, const selection& chosen);

/// Every FAMILY/KERNEL, in the catalogue's order.
std::vector<std::string> kernel_words(const catalogue& from);

/// Empty if the program has no family that takes them. Throws input_error.
matrix_list read_matrices(const catalogue& from, const selection& chosen);

using pattern_list = std::vector<std::shared_ptr<const sparse_pattern>>;

/// The entries of Spatter's JSON files, in their order. Adds a warning for each file that has keys
/// without effect. Throws input_error.
pattern_list read_patterns(const std::vector<std::string>& paths,
                           std::vector<std::string>& warnings);

}  // namespace rafter
