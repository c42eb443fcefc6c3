#pragma once

#include <memory>
#include <string>
#include <vector>

#include "rafter/model/sparse_pattern.hpp"

namespace rafter {

using pattern_list = std::vector<std::shared_ptr<const sparse_pattern>>;

/// The entries of Spatter's JSON files, in their order. Adds a warning for each file that has keys
/// without effect. Throws input_error.
pattern_list read_patterns(const std::vector<std::string>& paths,
                           std::vector<std::string>& warnings);

}  // namespace rafter
