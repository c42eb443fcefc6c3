#pragma once

#include "rafter/model/sparse_matrix.hpp"

namespace rafter {

/// Reads Matrix Market's coordinate format. Throws input_error, and does so before it reads the
/// entries if they would not fit in `memory_bytes`.
sparse_matrix read_matrix(const std::string& path, int64_t memory_bytes);

}  // namespace rafter
