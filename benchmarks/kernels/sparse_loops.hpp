#pragma once

#include "rafter/benchmarks/engine/cpu/memory.hpp"
#include "rafter/benchmarks/host/interrupt.hpp"
#include "rafter/model/integers.hpp"

// Every element goes through its index at every step, as in Spatter, also where a pattern happens
// to be contiguous.
namespace rafter::sparse {

/// One array of a launch. Its elements are found through `Depth` lists of indices.
template <int Depth>
struct side {
  double* data;
  const int64_t* offsets;
  const int64_t* picks;
  int64_t delta;
  // For prefetching.
  const int64_t* leading;
  int leaders;
  int64_t ahead;

  RAFTER_INLINE double* step(int64_t i, int64_t dense_row) const {
    return data + (Depth == 0 ? dense_row : delta * i);
  }
  RAFTER_INLINE int64_t offset(int64_t j) const {
    return Depth == 0 ? j : Depth == 1 ? offsets[j] : offsets[picks[j]];
  }
  RAFTER_HOST_INLINE void prefetch(const double* at) const {
    for (int l = 0; Depth > 0 && l < leaders; ++l) cpu::prefetch(at, leading[l] + ahead);
  }
};

/// Steps [first, last), and the rows of the dense array: see `dense_rows`.
struct steps {
  int64_t first, last, length, wrap, stride;
};

template <int From, int To>
struct cpu_loop {
  side<From> from;
  side<To> to;
  steps all;
  int parts;

  void operator()(int part) const {
    switch (all.length) {
      case 4:
        return share<4>(part);
      case 8:
        return share<8>(part);
      case 16:
        return share<16>(part);
      default:
        return share<0>(part);
    }
  }

  template <int Count>
  RAFTER_HOST_INLINE void move(const double* source, double* target, int64_t j) const {
    double values[Count];
    RAFTER_UNROLL
    for (int k = 0; k < Count; ++k) values[k] = source[from.offset(j + k)];
    RAFTER_UNROLL
    for (int k = 0; k < Count; ++k) target[to.offset(j + k)] = values[k];
  }

  template <int Length>
  void share(int part) const {
    const int64_t begin = all.first + share_begin(all.last - all.first, part, parts);
    const int64_t end = all.first + share_begin(all.last - all.first, part + 1, parts);
    // One call may take minutes, which a signal must not wait for.
    const int64_t piece = ceil_div(int64_t{1} << 26, all.length);
    for (int64_t first = begin; first < end && interruption() == 0; first += piece)
      take<Length>(part, first, std::min(end, first + piece), *this);
  }

  /// On a copy, which stays in registers.
  template <int Length>
  RAFTER_HOT_LOOP static void take(int part, int64_t begin, int64_t end, const cpu_loop& original) {
    const cpu_loop loop = original;
    const steps& all = loop.all;
    const int64_t length = Length > 0 ? Length : all.length;
    const int64_t first_row = part * all.stride;
    const int64_t rows_end = first_row + all.wrap * length;
    int64_t row = first_row + begin % all.wrap * length;
    for (int64_t i = begin; i < end; ++i) {
      const double* source = loop.from.step(i, row);
      double* target = loop.to.step(i, row);
      loop.from.prefetch(source);
      loop.to.prefetch(target);
      int64_t j = 0;
      for (; j + 8 <= length; j += 8) loop.template move<8>(source, target, j);
      for (; j + 4 <= length; j += 4) loop.template move<4>(source, target, j);
      for (; j < length; ++j) loop.template move<1>(source, target, j);
      row = row + length == rows_end ? first_row : row + length;
      // The next step overwrites the dense row, so this one would be optimised away.
      cpu::finish_stores(false);
    }
  }
};

/// A thread keeps one element of the dense array, and takes every step that uses it. As in Spatter,
/// a gather times only its loads. It stores the largest of its values, which are positive, so that
/// no load can be dropped.
template <int From, int To>
struct gpu_loop {
  side<From> from;
  side<To> to;
  steps all;

  KOKKOS_FUNCTION void operator()(int64_t thread) const {
    constexpr int in_flight = 4;
    const int64_t j = thread % all.length;
    int64_t i = all.first + thread / all.length;
    const int64_t row = i % all.wrap * all.length;
    const int64_t read = from.offset(j);
    const int64_t written = to.offset(j);
    double largest = 0;
    for (; i < all.last; i += in_flight * all.wrap) {
      double values[in_flight] = {};
      RAFTER_UNROLL
      for (int k = 0; k < in_flight; ++k) {
        if (i + k * all.wrap < all.last) values[k] = from.step(i + k * all.wrap, row)[read];
      }
      RAFTER_UNROLL
      for (int k = 0; k < in_flight; ++k) {
        if constexpr (To == 0) {
          largest = values[k] > largest ? values[k] : largest;
        } else if (i + k * all.wrap < all.last) {
          to.step(i + k * all.wrap, row)[written] = values[k];
        }
      }
    }
    if (To == 0 && largest > 0) to.step(0, row)[written] = largest;
  }
};

}  // namespace rafter::sparse
