#pragma once

#include "rafter/benchmarks/core/family.hpp"
#include "rafter/model/sparse_matrix.hpp"

namespace rafter::spmv {

enum class format { csr, ell, sell };

/// A planned problem's `details`.
struct storage {
  format kind;
  int64_t sigma = 1;
};

/// The rows of a slice: a line of indices on a CPU, and a warp on a GPU.
constexpr int slice_height(bool gpu) { return gpu ? 32 : 16; }

extern const family_description family;
extern const traversal tuned_rows;

}  // namespace rafter::spmv
