#pragma once

#include <bit>

#include "rafter/benchmarks/engine/cpu/memory.hpp"
#include "rafter/benchmarks/engine/cpu/parts.hpp"
#include "rafter/benchmarks/kernels/spmv/formats.hpp"

// y = A x. No loop knows more of a matrix than its arrays tell.
namespace rafter::spmv {

using line = pack<double, cpu::line<double>>;

struct vectors {
  const double* x;
  double* y;
};

/// The plain loop: an item for each row.
struct plain_csr {
  csr_rows a;
  vectors v;

  KOKKOS_FUNCTION void operator()(int64_t row) const {
    double sum = 0;
    for (index j = a.starts[row]; j < a.starts[row + 1]; ++j)
      sum += a.values[j] * v.x[a.indices[j]];
    v.y[row] = sum;
  }
};

/// The plain loop: an item for `Rows` rows, which is one on a GPU and a slice on a CPU.
template <int C, int Rows>
struct plain_slices {
  sliced_rows<C> a;
  vectors v;

  KOKKOS_FUNCTION void operator()(int64_t item) const {
    const int64_t place = item * Rows, width = a.width(place / C);
    double sum[Rows] = {};
    for (int64_t j = 0, at = a.first(place / C) + place % C; j < width; ++j, at += a.step) {
      RAFTER_SIMD
      for (int l = 0; l < Rows; ++l) sum[l] += a.values[at + l] * v.x[a.indices[at + l]];
    }
    for (int l = 0; l < Rows && place + l < a.rows; ++l) v.y[a.row_in(place + l)] = sum[l];
  }
};

/// The first of `count` items for a thread, so that all have equal work. `work_before` ascends.
template <class Work>
int64_t balanced_begin(int64_t count, int part, int parts, const Work& work_before) {
  const int64_t wanted = share_begin(work_before(count), part, parts);
  int64_t low = 0;
  for (int64_t high = count; low < high;) {
    const int64_t middle = (low + high) / 2;
    work_before(middle) < wanted ? low = middle + 1 : high = middle;
  }
  return low;
}

struct cpu_csr {
  csr_rows a;
  vectors v;
  int64_t ahead;  ///< Entries from one to that which is prefetched; 0 for none.
  int parts;

  void operator()(int part) const {
    const auto work = [&](int64_t row) { return a.starts[row] + 2 * row; };
    rows(*this, balanced_begin(a.rows, part, parts, work),
         balanced_begin(a.rows, part + 1, parts, work));
  }

  /// On a copy, which stays in registers.
  RAFTER_HOT_LOOP static void rows(cpu_csr self, int64_t begin, int64_t end) {
    const auto term = [&](int64_t j) { return self.a.values[j] * self.v.x[self.a.indices[j]]; };
    int64_t j = self.a.starts[begin];
    for (int64_t row = begin; row < end; ++row) {
      const int64_t stop = self.a.starts[row + 1];
      const auto fetch = [&]() __attribute__((always_inline)) {
        cpu::prefetch(self.a.values, j + self.ahead);
        cpu::prefetch(self.a.indices, j + self.ahead);
      };
      // Two variables, since icpx 2025.3 vectorises the sums of an array wrongly.
      double even = 0, odd = 0;
      for (; j + 8 <= stop; j += 8) {
        fetch();
        even = even + term(j) + term(j + 2) + term(j + 4) + term(j + 6);
        odd = odd + term(j + 1) + term(j + 3) + term(j + 5) + term(j + 7);
      }
      fetch();
      for (; j < stop; ++j) even += term(j);
      self.v.y[row] = even + odd;
    }
  }
};

/// Whether a line's columns follow each other.
RAFTER_HOST_INLINE bool side_by_side(const index* columns) {
#if defined(__AVX2__) && defined(RAFTER_STREAMING_STORES)
  using eight = vector_of<index, 8>;
  const auto differences = __builtin_bit_cast(vector_of<long long, 4>::type,
                                              *reinterpret_cast<const eight::unaligned*>(columns) -
                                                  columns[0] - eight::type{0, 1, 2, 3, 4, 5, 6, 7});
  return __builtin_ia32_ptestz256(differences, differences) != 0;
#else
  index differences = 0;
  for (int l = 1; l < line::lanes; ++l) differences |= columns[l] - columns[0] - l;
  return differences == 0;
#endif
}

/// A line of products. In a banded matrix the rows side by side often have their columns side by
/// side, and one load then replaces a gather.
RAFTER_HOST_INLINE line products(const double* values, const index* columns, const double* x) {
  return line::load(values) * (side_by_side(columns)
                                   ? line::load(x + columns[0])
                                   : line::of_lanes([&](int l) { return x[columns[l]]; }));
}

/// Takes a few hundred rows through all the columns, since a slice would make a stream of each.
template <int C>
struct cpu_ell {
  sliced_rows<C> a;
  vectors v;
  int64_t ahead;
  int parts;

  void operator()(int part) const {
    const int64_t end = C * share_begin(a.slices(), part + 1, parts);
    for (int64_t row = C * share_begin(a.slices(), part, parts); row < end; row += block)
      rows(*this, row, std::min(block, end - row));
  }

  static constexpr int64_t block = 2048;

  RAFTER_HOT_LOOP static void rows(cpu_ell self, int64_t first, int64_t count) {
    const sliced_rows<C>& a = self.a;
    alignas(64) double sums[block];
    std::fill_n(sums, count, 0);
    const int64_t ahead = std::min(self.ahead, count);
    for (int64_t j = 0; j < a.ell_width; ++j) {
      const int64_t start = first + j * a.step;
      const int64_t next = j + 1 < a.ell_width ? a.step - count : -j * a.step;
      for (int64_t i = 0; i < count; i += C) {
        const int64_t at = start + i, fetched = at + ahead + (i + ahead < count ? 0 : next);
        cpu::prefetch(a.indices, fetched);
        RAFTER_UNROLL
        for (int l = 0; l < C; l += line::lanes) {
          cpu::prefetch(a.values, fetched + l);
          (line::load(sums + i + l) + products(a.values + at + l, a.indices + at + l, self.v.x))
              .store(sums + i + l);
        }
      }
    }
    std::copy_n(sums, std::min(count, a.rows - first), self.v.y + first);
  }
};

template <int C>
struct cpu_slices {
  sliced_rows<C> a;
  vectors v;
  int64_t ahead;
  int parts;

  void operator()(int part) const {
    const auto work = [&](int64_t slice) { return a.first(slice) + C * slice; };
    slices(*this, balanced_begin(a.slices(), part, parts, work),
           balanced_begin(a.slices(), part + 1, parts, work));
  }

  RAFTER_HOT_LOOP static void slices(cpu_slices self, int64_t begin, int64_t end) {
    constexpr int n = line::lanes;
    const sliced_rows<C>& a = self.a;
    for (int64_t slice = begin; slice < end; ++slice) {
      line sum[C / n];
      RAFTER_UNROLL
      for (auto& part : sum) part = 0;
      const int64_t width = a.width(slice);
      for (int64_t j = 0, at = a.first(slice); j < width; ++j, at += C) {
        cpu::prefetch(a.indices, at + self.ahead);
        RAFTER_UNROLL
        for (int l = 0; l < C; l += n) {
          cpu::prefetch(a.values, at + l + self.ahead);
          sum[l / n] += products(a.values + at + l, a.indices + at + l, self.v.x);
        }
      }
      double results[C];
      const int64_t place = slice * C;
      const bool in_place = a.order == nullptr && place + C <= a.rows;
      RAFTER_UNROLL
      for (int l = 0; l < C; l += n) sum[l / n].store((in_place ? self.v.y + place : results) + l);
      for (int l = 0; !in_place && l < C && place + l < a.rows; ++l)
        self.v.y[a.row_in(place + l)] = results[l];
    }
  }
};

/// Several lanes share a row, so that neighbouring threads load neighbouring entries.
template <class Member>
struct team_csr {
  csr_rows a;
  vectors v;

  KOKKOS_FUNCTION void operator()(const Member& team) const {
    const int64_t row = int64_t{team.league_rank()} * team.team_size() + team.team_rank();
    if (row >= a.rows) return;
    double sum = 0;
    Kokkos::parallel_reduce(
        Kokkos::ThreadVectorRange(team, a.starts[row], a.starts[row + 1]),
        [&](index j, double& own) { own += a.values[j] * v.x[a.indices[j]]; }, sum);
    Kokkos::single(Kokkos::PerThread(team), [&] { v.y[row] = sum; });
  }
};

/// A thread has several entries of its row in flight.
template <class Member, int C>
struct team_slices {
  sliced_rows<C> a;
  vectors v;

  KOKKOS_FUNCTION void operator()(const Member& team) const {
    constexpr int in_flight = 4;
    const int64_t place = int64_t{team.league_rank()} * team.team_size() + team.team_rank();
    if (place >= a.rows) return;
    int64_t at = a.first(place / C) + place % C, left = a.width(place / C);
    double sum = 0;
    for (; left >= in_flight; left -= in_flight, at += in_flight * a.step) {
      double values[in_flight];
      index columns[in_flight];
      RAFTER_UNROLL
      for (int k = 0; k < in_flight; ++k) {
        values[k] = a.values[at + k * a.step];
        columns[k] = a.indices[at + k * a.step];
      }
      RAFTER_UNROLL
      for (int k = 0; k < in_flight; ++k) sum += values[k] * v.x[columns[k]];
    }
    for (; left > 0; --left, at += a.step) sum += a.values[at] * v.x[a.indices[at]];
    v.y[a.row_in(place)] = sum;
  }
};

}  // namespace rafter::spmv
