#pragma once

#include <cstring>
#include <vector>

#include "rafter/benchmarks/engine/cpu/memory.hpp"
#include "rafter/benchmarks/engine/cpu/parts.hpp"
#include "rafter/benchmarks/engine/runtime/spaces.hpp"

// Packing, unpacking and a rank's exchange with itself are all copies of boxes.
namespace rafter {

/// A box in a field or in a buffer. Its dimensions are in the field's memory order.
struct box_place {
  void* data;
  int64_t first, step[3];
  int block_bits;  ///< Of AoSoA's blocks.
  int64_t gap;     ///< Elements between two of those; 0 for any other storage.

  RAFTER_INLINE int64_t row(int64_t y, int64_t z) const {
    return first + y * step[1] + z * step[2];
  }
  RAFTER_INLINE int64_t offset(int64_t index) const { return index + (index >> block_bits) * gap; }
  template <class T>
  RAFTER_INLINE T* element(int64_t index) const {
    return static_cast<T*>(data) + offset(index);
  }
  /// How many elements from `index` on lie side by side, if the first step is 1.
  int64_t run_from(int64_t index) const {
    return gap == 0 ? INT64_MAX : ((index >> block_bits) + 1) * (int64_t{1} << block_bits) - index;
  }
};

struct box_copy {
  box_place from, to;
  int64_t count[3];
  int element_bytes;
};

/// A thread for each element of the largest box, in each box.
struct gpu_copies {
  const box_copy* list;
  int64_t largest;

  KOKKOS_FUNCTION void operator()(int64_t item) const {
    const box_copy& c = list[item / largest];
    const int64_t i = item % largest, row = i / c.count[0], z = row / c.count[1];
    if (z >= c.count[2]) return;
    const int64_t x = i - row * c.count[0], y = row - z * c.count[1];
    const int64_t from = c.from.row(y, z) + x * c.from.step[0],
                  to = c.to.row(y, z) + x * c.to.step[0];
    if (c.element_bytes == 8) {
      *c.to.element<std::uint64_t>(to) = *c.from.element<std::uint64_t>(from);
    } else {
      *c.to.element<std::uint32_t>(to) = *c.from.element<std::uint32_t>(from);
    }
  }
};

/// A thread takes a few rows of each box in turn, since the two faces across the rows share their
/// cache lines.
struct cpu_copies {
  const std::vector<box_copy>& list;
  int64_t turns;
  int parts;

  void operator()(int part) const {
    for (int64_t turn = part * turns; turn < (part + 1) * turns; ++turn) {
      for (const box_copy& c : list) {
        const int64_t rows = c.count[1] * c.count[2];
        const int64_t begin = rows * turn / (turns * parts),
                      end = rows * (turn + 1) / (turns * parts);
        if (begin < end)
          (c.element_bytes == 8 ? any_rows<std::uint64_t> : any_rows<std::uint32_t>)(c, begin, end);
      }
    }
  }

  template <class T>
  static void any_rows(const box_copy& c, int64_t begin, int64_t end) {
    if (c.count[0] == 1) return rows<T, one_element>(c, begin, end);
    const bool has_runs = c.count[0] > 4 && c.from.step[0] == 1 && c.to.step[0] == 1;
    has_runs ? rows<T, in_runs>(c, begin, end) : rows<T, by_elements>(c, begin, end);
  }

  enum row_kind { one_element, by_elements, in_runs };

  /// A call of memcpy would cost more than a short run.
  template <class T>
  RAFTER_HOST_INLINE static void copy_run(T* to, const T* from, int64_t count) {
    constexpr int piece = 32 / sizeof(T);
    if (count < piece || count > 64 * piece) {
      std::memcpy(to, from, count * sizeof(T));
      return;
    }
    for (int64_t i = 0; i + piece < count; i += piece) {
      cpu::hide(i);
      std::memcpy(to + i, from + i, 32);
    }
    std::memcpy(to + count - piece, from + count - piece, 32);
  }

  template <class T, row_kind Kind>
  RAFTER_HOT_LOOP static void rows(box_copy c, int64_t begin, int64_t end) {
    const int64_t length = Kind == one_element ? 1 : c.count[0];
    // The hardware's prefetchers do not follow short rows that lie far apart.
    const int64_t ahead = length < 32 ? 48 : 2;
    for (int64_t y = begin % c.count[1], z = begin / c.count[1]; begin < end; y = 0, ++z) {
      int64_t from = c.from.row(y, z), to = c.to.row(y, z);
      const int64_t count = std::min(c.count[1] - y, end - begin);
      begin += count;
      for (int64_t i = 0; i < count; ++i, from += c.from.step[1], to += c.to.step[1]) {
        cpu::prefetch(static_cast<T*>(c.from.data), c.from.offset(from + ahead * c.from.step[1]));
        cpu::prefetch(static_cast<T*>(c.to.data), c.to.offset(to + ahead * c.to.step[1]));
        for (int64_t x = 0, n = 1; x < length; x += n) {
          if constexpr (Kind == in_runs) {
            n = std::min({length - x, c.from.run_from(from + x), c.to.run_from(to + x)});
            copy_run(c.to.element<T>(to + x), c.from.element<T>(from + x), n);
          } else {
            std::memcpy(c.to.element<T>(to + x * c.to.step[0]),
                        c.from.element<T>(from + x * c.from.step[0]), sizeof(T));
          }
        }
      }
    }
  }
};

/// Makes all the copies in one launch, and waits for it and all before it. `staged` holds the list
/// on a GPU.
template <class Target>
void copy_boxes(const typename Target::space& space, const std::vector<box_copy>& list,
                [[maybe_unused]] Kokkos::View<box_copy*, typename Target::memory>& staged) {
  constexpr const char* label = "rafter::halo";
  if (list.empty()) return space.fence(label);
  int64_t rows = 0, largest = 0;
  for (const box_copy& c : list) {
    rows = std::max(rows, c.count[1] * c.count[2]);
    largest = std::max(largest, c.count[0] * c.count[1] * c.count[2]);
  }
  if constexpr (Target::teams) {
    using on_device = std::remove_reference_t<decltype(staged)>;
    if (staged.size() < list.size()) staged = on_device(detail::uninitialised(label), list.size());
    Kokkos::deep_copy(space, on_device(staged.data(), list.size()),
                      Kokkos::View<const box_copy*, Kokkos::HostSpace>(list.data(), list.size()));
    Kokkos::parallel_for(label,
                         Kokkos::RangePolicy<typename Target::space, Kokkos::IndexType<int64_t>>(
                             space, 0, largest * std::ssize(list)),
                         gpu_copies{staged.data(), largest});
  } else {
    const int parts = space.concurrency();
    Kokkos::parallel_for(label, one_for_each_thread(space),
                         cpu_copies{list, ceil_div(rows, 256L * parts), parts});
  }
  space.fence(label);
}

}  // namespace rafter
