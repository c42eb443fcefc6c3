#pragma once

#include <array>
#include <string>
#include <vector>

#include "rafter/model/integers.hpp"

namespace rafter {

/// Rows, columns and nonzeros are counted in 32 bits.
inline constexpr int64_t max_matrix_count = INT32_MAX - 64;

/// A matrix in CSR. A grid's holds only `starts`, since a device computes the rest for itself.
struct sparse_matrix {
  std::string name;  ///< Of its file, with a hash of its structure. Empty for a grid's.
  int64_t columns = 0;
  std::vector<std::int32_t> starts{0};  ///< Of each row, and then the end.
  std::vector<std::int32_t> indices;
  std::vector<double> values;
  std::array<int64_t, 3> grid{};

  bool of_grid() const { return grid[0] > 0; }
  int64_t rows() const { return std::ssize(starts) - 1; }
  int64_t nonzeros() const { return starts.back(); }
  int64_t longest_row() const;
};

struct matrix_entry {
  std::int32_t row, column;
  double value;
};

/// Entries at one place are added up.
sparse_matrix matrix_of(int64_t rows, int64_t columns, std::vector<matrix_entry> entries);

/// HPCG's: each point is coupled to itself and to those of its 26 neighbours that are in the grid.
sparse_matrix grid_matrix(const std::array<int64_t, 3>& grid);
int64_t grid_nonzeros(const std::array<int64_t, 3>& grid);

/// SELL-C-sigma: the rows are sorted by length within windows of sigma, and cut into slices of C.
/// Each slice is padded to its longest row.
struct row_slices {
  std::vector<std::int32_t> order;  ///< The row in each place. Empty if sigma is 1.
  std::vector<int64_t> starts;      ///< Of each slice's entries, and then the end.
};
row_slices slice_rows(const sparse_matrix& a, int64_t height, int64_t sigma);

/// The least that leaves little padding, since sorting scatters the accesses to x and y.
int64_t suitable_sigma(const sparse_matrix& a, int64_t height);

/// ELL's rows with their padding: an odd number of slices, so that its columns use different sets
/// of a cache.
constexpr int64_t ell_rows(int64_t rows, int64_t height) {
  return (ceil_div(rows, height) | 1) * height;
}

}  // namespace rafter
