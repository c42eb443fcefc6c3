#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rafter/benchmarks/engine/kernel/kernel.hpp"
#include "rafter/model/problem.hpp"

namespace rafter {

namespace detail {

/// What a point function computes and looks up.
struct tally {
  int flops = 0;
  int lookups = 0, lookup_bytes = 0;
  int64_t table_bytes = 0;
  const void* tables[16] = {};
};

/// A number that counts the operations on it. Constants have no counter, as they cost nothing.
struct counted {
  tally* count = nullptr;

  counted() = default;
  RAFTER_INLINE explicit counted(double /*constant*/) {}

  RAFTER_INLINE static counted choose(bool /*condition*/, counted a, counted b) {
    return a.count != nullptr ? a : b;
  }
  RAFTER_OUT_OF_LINE friend counted operator+(counted a, counted b) {
    const counted result = choose(true, a, b);
    if (result.count != nullptr) ++result.count->flops;
    return result;
  }
  RAFTER_INLINE friend counted operator-(counted a, counted b) { return a + b; }
  RAFTER_INLINE friend counted operator*(counted a, counted b) { return a + b; }
  RAFTER_INLINE friend counted operator/(counted a, counted b) { return a + b; }
  RAFTER_INLINE friend bool operator<(counted /*a*/, counted /*b*/) { return false; }
  RAFTER_INLINE friend bool operator<=(counted /*a*/, counted /*b*/) { return false; }
  RAFTER_INLINE friend bool operator==(counted /*a*/, counted /*b*/) { return false; }
  template <math::function>
  RAFTER_INLINE counted apply(counted other) const {
    return *this + other;
  }

  template <class View>
  RAFTER_OUT_OF_LINE counted look_up(const View& table, int64_t /*step*/, int64_t last) const {
    if (count == nullptr) return *this;
    constexpr int bytes = sizeof(typename View::value_type);
    ++count->lookups;
    count->lookup_bytes += bytes;
    for (const void*& known : count->tables) {
      if (known == table.data()) break;
      if (known != nullptr) continue;
      known = table.data();
      count->table_bytes += (last + 1) * bytes;
      elements_of(table, true);
      break;
    }
    return *this;
  }
};

}  // namespace detail

/// What a point function really does.
struct audit : detail::tally {
  bool read[max_kernel_fields] = {};
  bool written[max_kernel_fields] = {};
  int low[max_kernel_fields][3] = {};
  int high[max_kernel_fields][3] = {};
  std::uint16_t offsets[max_kernel_fields][9][9] = {};  ///< A bit for each one that is read.
  bool sums = false;
  bool leaves_column = false;
  bool rereads_outputs = false;
  /// False for a column that is little but its ends, where a kernel may do less than it declares.
  bool typical = true;

  /// How it differs from the declaration, on which every byte and flop count rests.
  std::optional<std::string> mismatch(const kernel_info& info) const;
  std::vector<reach> reaches(const kernel_info& info, bool left) const;

  RAFTER_INLINE void note_read(int field, int dx, int dy, int dz) {
    const int offset[3] = {dx, dy, dz};
    for (int d = 0; d < 3; ++d) {
      if (!read[field] || offset[d] < low[field][d]) low[field][d] = offset[d];
      if (!read[field] || offset[d] > high[field][d]) high[field][d] = offset[d];
    }
    read[field] = true;
    offsets[field][dz + 4][dy + 4] |= 1 << (dx + 4);
  }
  RAFTER_INLINE void note_write(int field) { written[field] = true; }
  RAFTER_INLINE pack<detail::counted> variable() {
    pack<detail::counted> result{};
    result.part[0].count = this;
    return result;
  }
};

namespace detail {

/// Serves as a point, and as a column's source and place.
template <kernel K, class Record = audit>
struct audited_point {
  using kernel_type = K;
  using value = decltype(std::declval<Record>().variable());
  Record* seen;
  int levels = 1;
  mutable value sum = 0;

  template <int Field, int DX, int DY, int DZ>
  RAFTER_INLINE value read() const {
    if constexpr (Field >= 0 && Field < read_count<K>) seen->note_read(Field, DX, DY, DZ);
    if constexpr (Field >= read_count<K> && Field < field_count<K>) seen->rereads_outputs = true;
    return seen->variable();
  }
  RAFTER_INLINE void accumulate(const value& term) const { sum = reduced<K>(sum, term); }
  template <int Field>
  RAFTER_INLINE void write(const value& /*v*/) const {
    if constexpr (Field >= 0 && Field < field_count<K>) seen->note_write(Field);
  }
  template <int D, class Value = value>
  RAFTER_INLINE value coordinate() const {
    return seen->variable();
  }
  template <int D>
  RAFTER_INLINE value position() const {
    return seen->variable();
  }

  template <int Field, int DX, int DY>
  RAFTER_INLINE value load(int /*level*/) const {
    return read<Field, DX, DY, 0>();
  }
  template <int Field>
  RAFTER_INLINE void store(int /*level*/, const value& v) const {
    write<Field>(v);
  }
  RAFTER_INLINE void enter(int level) const { seen->leaves_column |= level < 0 || level >= levels; }
  RAFTER_INLINE const audited_point& place() const { return *this; }

  RAFTER_INLINE void visit(const K& k) {
    if constexpr (K::info.column) {
      sweep<value>(k, *this, levels);
    } else {
      k.apply(*this);
    }
  }
};

// So that a point function finds these without `rafter::`, whichever point it is given.
using rafter::add_to_sum;
using rafter::coordinate;
using rafter::get;
using rafter::reduce;
using rafter::set;

}  // namespace detail

/// A column kernel is run on `levels` of them, and its flops are those of the whole column.
template <kernel K>
audit audit_kernel(const void* object, int levels) {
  audit seen;
  detail::audited_point<K> point{&seen, levels};
  point.visit(*static_cast<const K*>(object));
  seen.sums = point.sum.part[0].count != nullptr;
  return seen;
}

using auditor = audit (*)(const void* object, int levels);

/// What a kernel does at one point of the problem's grid. A column's flops are those that a further
/// level adds.
audit audit_point(auditor inspect, const void* object, const problem& task);

}  // namespace rafter
