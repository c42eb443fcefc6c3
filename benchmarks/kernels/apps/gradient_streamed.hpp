#pragma once

#include "rafter/benchmarks/engine/cpu/access.hpp"
#include "rafter/benchmarks/engine/cpu/write_buffer.hpp"
#include "rafter/model/integers.hpp"

namespace rafter::apps {

/// The gradient on a CPU with streaming stores, where neighbouring elements lie side by side. Rows
/// of 63 do not start cache lines, so the results go through a buffer.
template <class Gradient, class T, storage_class S>
class gradient_streamed {
 public:
  template <layout Layout>
  static bool suits(const Layout& in) {
    const int64_t row = in.extents()[detail::is_left<typename Layout::order> ? 0 : 3];
    // Alone in its layout, the field is a plain array.
    return (S == storage_class::rows || (in.fields() == 1 && unpadded<Layout>)) && row >= lanes;
  }

  template <layout Layout>
  gradient_streamed(const Layout& in, const Layout& out) : in_(in), out_(out), from_(&in({}, 0)) {
    constexpr bool left = detail::is_left<typename Layout::order>;
    row_ = in.extents()[left ? 0 : 3];
    rows_ = in.extents()[left ? 3 : 0];
    stride_ = Layout::map(out.extents(), 2).stride;
    for (int n = 0; n < 32; ++n) to_[n] = &out({0, n % 4, n / 4 % 4, 0}, n / 16);
    if constexpr (S != storage_class::rows) out_ = in_;
  }

  template <class Space>
  void run(const Space& space) const {
    const int parts = space.concurrency();
    Kokkos::parallel_for("gradient", Kokkos::RangePolicy<Space>(space, 0, parts), [&](int part) {
      const bool aligned =
          cpu::to_line(to_[0]) == 0 && (S != storage_class::rows || cpu::to_line(to_[16]) == 0);
      if (line <= row_ && short_row >= row_ && out_.i == row_ && aligned) {
        whole_rows(part, parts);
      } else if constexpr (S == storage_class::rows) {
        pieces_of_rows(part, parts);
      } else {
        mixed_pieces(part, parts, aligned);
      }
      cpu::finish_stores(true);
    });
  }

 private:
  static constexpr int line = cpu::line<T>;
  static constexpr int lanes = host_vector_bytes / sizeof(T);
  static constexpr int short_row = 64;
  using vector = pack<T, lanes>;

  /// Elements of memory from one node to the next, and from a row of elements to the next.
  struct strides {
    int64_t i, j, next;

    template <layout Layout>
    explicit strides(const Layout& x)
        : i(&x({0, 1, 0, 0}, 0) - &x({}, 0)), j(&x({0, 0, 1, 0}, 0) - &x({}, 0)) {
      const auto map = Layout::map(x.extents(), x.fields());
      next = map.offset(16 * x.extents()[detail::is_left<typename Layout::order> ? 0 : 3], 0);
    }
  };

  /// The `count` elements at `from`, which are at least a vector. Node (i, j) goes to row i + 4 j
  /// of each result. Calls `meanwhile(e, node)` after each node of the vector of elements from e.
  template <int Pitch, class Meanwhile>
  RAFTER_HOT_LOOP void elements(const T* from, int64_t count, T* first, T* second,
                                Meanwhile meanwhile) const {
    const int64_t di = in_.i;
    const int64_t dj = in_.j;
    for (int64_t e = 0; e < count; e += lanes) {
      int64_t at = std::min(e, count - lanes);
      cpu::hide(at);
      cpu::hide(e);
      Gradient::template differentiate<T>(
          [&](int i, int j) { return vector::load(from + (i * di + j * dj) + at); },
          [&](int i, int j, int field, const vector& value) {
            value.store((field == 0 ? first : second) + (i + 4 * j) * int64_t{Pitch} + at);
            if (field == 1) meanwhile(e, i + 4 * j);
          });
    }
  }

  /// A line of a result, in a buffer whose rows are padded: a store that straddles two lines is
  /// slow.
  struct padded_line {
    int start;
    T lanes_in_row;

    RAFTER_HOST_INLINE pack<T, line> load(const T* buffer, int64_t padding) const {
      const auto value = pack<T, line>::load(buffer + start);
      return value.with_lanes(lanes_in_row, line, value.load(buffer + start + padding));
    }
  };

  /// The 16 short rows of each result follow each other, and fill whole lines. They leave while the
  /// next are computed, so that memory is never idle.
  void whole_rows(int part, int parts) const {
    alignas(64) T results[2][2][17 * short_row] = {};
    padded_line lines[16 * short_row / line];
    const int64_t count = 16 * row_ / line;
    const int64_t padding = short_row - row_;
    for (int64_t n = 0; n < count; ++n)
      lines[n] = {static_cast<int>(n * line + n * line / row_ * padding),
                  static_cast<T>(row_ - n * line % row_)};

    const auto stream = [padding, stride = stride_, to = std::array{to_[0], to_[16]}](
                            const auto* both, padded_line from, int64_t point) {
      const pack<T, line> values[] = {from.load(both[0], padding), from.load(both[1], padding)};
      cpu::store_fields<S, 2>(to.data(), point, S == storage_class::interleaved ? 2 : stride,
                              values, true);
    };
    const int64_t first = share_begin(rows_, part, parts);
    const int64_t last = share_begin(rows_, part + 1, parts);
    for (int64_t r = first; r < last; ++r) {
      const T* from = from_ + r * in_.next;
      const T* ahead = from + 2 * in_.next;
      const auto* earlier = results[(r + 1) % 2];
      const int64_t waiting = r > first ? count : 0;
      const int64_t place = std::max(first, r - 1) * out_.next;
      elements<short_row>(from, row_, results[r % 2][0], results[r % 2][1],
                          [=, lines = +lines](int64_t e, int node) {
                            if (node * lanes % line != 0) return;
                            const int64_t n = e * (16 / line) + node * lanes / line;
                            cpu::prefetch<2>(ahead, n * line);
                            if (n < waiting) stream(earlier, lines[n], place + n * line);
                          });
    }
    for (int64_t n = 0; n < count && last > first; ++n)
      stream(results[(last - 1) % 2], lines[n], (last - 1) * out_.next + n * line);
  }

  /// Where the two results share lines or blocks. A piece is computed a line too far, so that each
  /// of its rows can end where a line does.
  void mixed_pieces(int part, int parts, bool aligned) const {
    constexpr int length = 16 * line, pitch = length + line;
    alignas(64) T results[2][16 * pitch];
    T* const to[] = {to_[0], to_[16]};
    const int64_t pieces = ceil_div(row_, length);
    const int64_t last = share_begin(rows_ * pieces, part + 1, parts);
    for (int64_t n = share_begin(rows_ * pieces, part, parts); n < last; ++n) {
      const int64_t begin = share_begin(row_, n % pieces, pieces);
      const int64_t end = share_begin(row_, n % pieces + 1, pieces);
      const int64_t first = n / pieces * in_.next + begin;
      const int64_t ahead = pieces > 1 ? length : in_.next;
      elements<pitch>(from_ + first, std::min(row_, end + line) - begin, results[0], results[1],
                      [=, from = from_ + first, in = in_](int64_t e, int node) {
                        cpu::prefetch<2>(from, node % 4 * in.i + node / 4 * in.j + e + ahead);
                      });
      for (int node = 0; node < 16; ++node) {
        const int64_t start = first + node % 4 * in_.i + node / 4 * in_.j;
        const int64_t stop = std::min(start + row_ - begin, round_up(start + end - begin, line));
        for (int64_t p = begin == 0 ? start : round_up(start, line); p < stop;) {
          const int64_t at = node * pitch + p - start;
          if (p % line == 0 && p + line <= stop) {
            const pack<T, line> values[] = {pack<T, line>::load(results[0] + at),
                                            pack<T, line>::load(results[1] + at)};
            cpu::store_fields<S, 2>(to, p, stride_, values, aligned);
            p += line;
          } else {
            for (int k = 0; k < 2; ++k) to[k][cpu::offset<S>(p, stride_)] = results[k][at];
            ++p;
          }
        }
      }
    }
  }

  void pieces_of_rows(int part, int parts) const {
    cpu::write_buffer<T, 32, 4> buffer(to_);
    const int64_t pieces = ceil_div(row_, buffer.capacity);
    const int64_t last = share_begin(rows_ * pieces, part + 1, parts);
    for (int64_t n = share_begin(rows_ * pieces, part, parts); n < last; ++n) {
      const int64_t begin = share_begin(row_, n % pieces, pieces);
      const int64_t count = share_begin(row_, n % pieces + 1, pieces) - begin;
      const T* from = from_ + n / pieces * in_.next + begin;
      const int64_t ahead = pieces > 1 ? 2 * buffer.capacity : in_.next;
      elements<decltype(buffer)::pitch>(
          from, count, buffer.room(0), buffer.room(16), [=, in = in_](int64_t e, int node) {
            cpu::prefetch<2>(from, node % 4 * in.i + node / 4 * in.j + e + ahead);
          });
      buffer.write(n / pieces * out_.next + begin, count);
    }
    buffer.drain();
  }

  strides in_, out_;
  const T* from_;
  T* to_[32];  ///< The first element's nodes, in each result.
  int64_t row_, rows_;
  int64_t stride_;  ///< The results', from one run to the next.
};

}  // namespace rafter::apps
