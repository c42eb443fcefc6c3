#pragma once

#include <algorithm>

#include "rafter/benchmarks/engine/cpu/memory.hpp"

namespace rafter::cpu {

/// Copies `count` elements, and may stream the whole lines among them.
template <class T>
RAFTER_HOST_INLINE void copy_lines(const T* from, int64_t count, T* to, bool stream) {
  const int64_t head = std::min(count, to_line(to));
  int64_t i = 0;
  for (; i < head; ++i) to[i] = from[i];
  for (; i + line<T> <= count; i += line<T>)
    store(to + i, pack<T, line<T>>::load(from + i), stream);
  for (; i < count; ++i) to[i] = from[i];
}

/// Streams outputs that start their lines at different points, or that compete for the same cache
/// sets. Results gather here, and leave one field at a time.
template <class T, int Fields, int Lines = 8>
class write_buffer {
 public:
  static constexpr int capacity = Lines * line<T>;
  static constexpr int pitch = line<T> + capacity;

  explicit write_buffer(T* const* fields) : fields_(fields) {}

  T* room(int field) { return data_[field] + line<T>; }

  /// The room holds elements [at, at + count) of each field. What does not fill a line of memory
  /// waits for the elements that follow it.
  RAFTER_HOT_LOOP void write(int64_t at, int64_t count) {
    if (at != end_) drain();
    for (int f = 0; f < Fields; ++f) {
      T* const to = fields_[f] + at;
      const int64_t begin = -std::min(held_, past_line(to));
      copy_lines(room(f) + begin, count - past_line(to + count) - begin, to + begin, true);
      pack<T, line<T>>::load(data_[f] + count).store(data_[f]);
    }
    end_ = at + count;
    held_ += count;
  }

  void drain() {
    for (int f = 0; f < Fields; ++f) {
      const int64_t waiting = std::min(held_, past_line(fields_[f] + end_));
      std::copy_n(room(f) - waiting, waiting, fields_[f] + end_ - waiting);
    }
    held_ = 0;
  }

 private:
  static int64_t past_line(const T* address) { return -to_line(address) & (line<T> - 1); }

  alignas(64) T data_[std::max(Fields, 1)][pitch];
  T* const* fields_;
  int64_t end_ = 0;
  int64_t held_ = 0;  ///< Elements up to the end that came without a gap.
};

}  // namespace rafter::cpu
