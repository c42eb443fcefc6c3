#include "rafter/model/sparse_matrix.hpp"

#include <algorithm>
#include <numeric>

#include "rafter/model/problem.hpp"

namespace rafter {

int64_t sparse_matrix::longest_row() const {
  int64_t longest = 0;
  for (int64_t row = 0; row < rows(); ++row)
    longest = std::max<int64_t>(longest, starts[row + 1] - starts[row]);
  return longest;
}

sparse_matrix matrix_of(int64_t rows, int64_t columns, std::vector<matrix_entry> entries) {
  const auto place = [](const matrix_entry& e) { return int64_t{e.row} << 32 | e.column; };
  std::ranges::sort(entries, {}, place);
  sparse_matrix a{.columns = columns, .starts = std::vector<std::int32_t>(rows + 1)};
  a.indices.reserve(entries.size());
  a.values.reserve(entries.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    if (i > 0 && place(entries[i]) == place(entries[i - 1])) {
      a.values.back() += entries[i].value;
      continue;
    }
    ++a.starts[entries[i].row + 1];
    a.indices.push_back(entries[i].column);
    a.values.push_back(entries[i].value);
  }
  std::partial_sum(a.starts.begin(), a.starts.end(), a.starts.begin());
  return a;
}

int64_t grid_nonzeros(const std::array<int64_t, 3>& grid) {
  return checked_product({3 * grid[0] - 2, 3 * grid[1] - 2, 3 * grid[2] - 2});
}

sparse_matrix grid_matrix(const std::array<int64_t, 3>& grid) {
  sparse_matrix a{.columns = grid[0] * grid[1] * grid[2], .grid = grid};
  a.starts.reserve(a.columns + 1);
  const auto near = [&](int64_t at, int d) {
    return 1 + (at > 0 ? 1 : 0) + (at + 1 < grid[d] ? 1 : 0);
  };
  for (int64_t z = 0; z < grid[2]; ++z) {
    for (int64_t y = 0; y < grid[1]; ++y) {
      for (int64_t x = 0; x < grid[0]; ++x)
        a.starts.push_back(a.starts.back() + near(x, 0) * near(y, 1) * near(z, 2));
    }
  }
  return a;
}

row_slices slice_rows(const sparse_matrix& a, int64_t height, int64_t sigma) {
  const int64_t rows = a.rows();
  const auto length = [&](int64_t row) { return a.starts[row + 1] - a.starts[row]; };
  row_slices slices{std::vector<std::int32_t>(sigma > 1 ? rows : 0), {0}};
  auto& order = slices.order;
  std::iota(order.begin(), order.end(), 0);
  for (int64_t first = 0; first < std::ssize(order); first += sigma) {
    std::stable_sort(order.begin() + first, order.begin() + std::min(rows, first + sigma),
                     [&](std::int32_t i, std::int32_t j) { return length(i) > length(j); });
  }
  for (int64_t first = 0; first < rows; first += height) {
    int64_t width = 0;
    for (int64_t i = first; i < std::min(rows, first + height); ++i)
      width = std::max<int64_t>(width, length(order.empty() ? i : order[i]));
    slices.starts.push_back(slices.starts.back() + width * height);
  }
  return slices;
}

int64_t suitable_sigma(const sparse_matrix& a, int64_t height) {
  const int64_t little = a.nonzeros() / 20;
  int64_t best = 1, stored = slice_rows(a, height, 1).starts.back();
  for (const int64_t sigma : {256, 4096, 65'536}) {
    if (stored - a.nonzeros() <= little) break;
    if (const int64_t sorted = slice_rows(a, height, sigma).starts.back();
        sorted < stored - little) {
      best = sigma;
      stored = sorted;
    }
  }
  return best;
}

}  // namespace rafter
