#pragma once

#include "rafter/benchmarks/core/spmv_family.hpp"
#include "rafter/benchmarks/engine/runtime/memory.hpp"
#include "rafter/benchmarks/kernels/plain_array.hpp"

// A matrix on a device, and the conversions between its formats.
namespace rafter::spmv {

using index = std::int32_t;

template <class Space>
using each_index = Kokkos::RangePolicy<Space, Kokkos::IndexType<int64_t>>;

struct csr_rows {
  const index *starts, *indices;
  const double* values;
  int64_t rows;
};

/// SELL-C-sigma, or without `starts` ELL, which is one slice of all the rows. A row's entries lie
/// `step` apart.
template <int C>
struct sliced_rows {
  const int64_t* starts;
  const index* order;  ///< Null if the rows are not sorted.
  index* indices;
  double* values;
  int64_t rows, step, ell_width;

  RAFTER_INLINE int64_t slices() const { return (rows + C - 1) / C; }
  RAFTER_INLINE int64_t first(int64_t slice) const {
    return starts != nullptr ? starts[slice] : slice * C;
  }
  RAFTER_INLINE int64_t width(int64_t slice) const {
    return starts != nullptr ? (starts[slice + 1] - starts[slice]) / C : ell_width;
  }
  RAFTER_INLINE int64_t row_in(int64_t place) const {
    return order != nullptr ? order[place] : place;
  }
};

/// Calls `visit(column, value)` for a row of a grid's matrix. The values differ, so that a wrong
/// index shows.
template <class Visit>
RAFTER_INLINE void each_neighbour(const int64_t (&grid)[3], int64_t row, const Visit& visit) {
  const int64_t x = row % grid[0], y = row / grid[0] % grid[1], z = row / grid[0] / grid[1];
  for (int n = 0; n < 27; ++n) {
    const int64_t i = x + n % 3 - 1, j = y + n / 3 % 3 - 1, k = z + n / 9 - 1;
    if (i >= 0 && i < grid[0] && j >= 0 && j < grid[1] && k >= 0 && k < grid[2])
      visit(i + grid[0] * (j + grid[1] * k), (n == 13 ? 26.0 : -1.0) * input_value(row, n + 1));
  }
}

struct fill_grid_row {
  int64_t grid[3];
  const index* starts;
  index* indices;
  double* values;

  KOKKOS_FUNCTION void operator()(int64_t row) const {
    int64_t at = starts[row];
    each_neighbour(grid, row, [&](int64_t column, double value) {
      indices[at] = static_cast<index>(column);
      values[at++] = value;
    });
  }
};

/// Padding is a zero on the diagonal, whose x is near those of the rows beside it.
template <int C>
struct fill_sliced_row {
  csr_rows from;
  sliced_rows<C> to;
  int64_t columns;

  KOKKOS_FUNCTION void operator()(int64_t place) const {
    const int64_t row = to.row_in(place < to.rows ? place : to.rows - 1);
    const int64_t begin = from.starts[row],
                  length = place < to.rows ? from.starts[row + 1] - begin : 0;
    const int64_t first = to.first(place / C) + place % C, width = to.width(place / C);
    for (int64_t j = 0; j < width; ++j) {
      to.indices[first + j * to.step] =
          j < length ? from.indices[begin + j] : static_cast<index>(row < columns ? row : 0);
      to.values[first + j * to.step] = j < length ? from.values[begin + j] : 0;
    }
  }
};

/// Owns the arrays of one format.
template <class Space>
class matrix_arrays {
 public:
  csr_rows upload(const Space& space, const sparse_matrix& a) {
    const index* starts = copied(space, a.starts);
    if (!a.of_grid()) return {starts, copied(space, a.indices), copied(space, a.values), a.rows()};
    const fill_grid_row fill{{a.grid[0], a.grid[1], a.grid[2]},
                             starts,
                             allocate<index>(a.nonzeros()),
                             allocate<double>(a.nonzeros())};
    Kokkos::parallel_for("rafter::grid_matrix", each_index<Space>(space, 0, a.rows()), fill);
    return {starts, fill.indices, fill.values, a.rows()};
  }

  template <int C>
  sliced_rows<C> convert(const Space& space, const sparse_matrix& a, const csr_rows& from,
                         const storage& how) {
    sliced_rows<C> to{nullptr, nullptr, nullptr, nullptr, a.rows(), C, 0};
    int64_t entries = 0;
    if (how.kind == format::ell) {
      to.step = ell_rows(a.rows(), C);
      to.ell_width = a.longest_row();
      entries = to.step * to.ell_width;
    } else {
      const row_slices slices = slice_rows(a, C, how.sigma);
      to.starts = copied(space, slices.starts);
      if (!slices.order.empty()) to.order = copied(space, slices.order);
      entries = slices.starts.back();
    }
    to.indices = allocate<index>(entries);
    to.values = allocate<double>(entries);
    Kokkos::parallel_for("rafter::convert", each_index<Space>(space, 0, to.slices() * C),
                         fill_sliced_row<C>{from, to, a.columns});
    space.fence("rafter::convert");
    return to;
  }

  void add_spans(std::vector<std::span<char>>& to) const {
    for (const auto& owner : owners_) to.emplace_back(owner.data(), owner.size());
  }

 private:
  using memory = typename Space::memory_space;

  template <class T>
  T* allocate(int64_t count) {
    auto& owner = owners_.emplace_back();
    return reinterpret_cast<T*>(
        allocate_array(owner, "spmv matrix", count * sizeof(T), std::ssize(owners_)));
  }

  /// On a CPU all threads copy, which places the pages.
  template <class T>
  T* copied(const Space& space, const std::vector<T>& from) {
    T* to = allocate<T>(std::ssize(from));
    Kokkos::deep_copy(space, Kokkos::View<T*, memory>(to, from.size()),
                      Kokkos::View<const T*, Kokkos::HostSpace>(from.data(), from.size()));
    space.fence("rafter::upload");
    return to;
  }

  std::vector<Kokkos::View<char*, memory>> owners_;
};

}  // namespace rafter::spmv
