#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "rafter/benchmarks/engine/kernel.hpp"

namespace rafter {

/// What a point function really does.
struct audit {
  bool read[max_kernel_fields] = {};
  bool written[max_kernel_fields] = {};
  int low[max_kernel_fields][3] = {};
  int high[max_kernel_fields][3] = {};
  bool sums = false;
  int flops = 0;

  /// How it differs from the declaration, on which every byte and flop count rests.
  std::optional<std::string> mismatch(const kernel_info& info) const;
  std::vector<reach> reaches(const kernel_info& info, bool left) const;
};

namespace detail {

/// A number that counts the operations on it. Constants have no counter, as they cost nothing.
struct counted {
  int* flops = nullptr;

  counted() = default;
  RAFTER_INLINE explicit counted(double /*constant*/) {}

  RAFTER_INLINE friend counted operator+(counted a, counted b) {
    const counted result = a.flops != nullptr ? a : b;
    if (result.flops != nullptr) ++*result.flops;
    return result;
  }
  RAFTER_INLINE friend counted operator-(counted a, counted b) { return a + b; }
  RAFTER_INLINE friend counted operator*(counted a, counted b) { return a + b; }
  RAFTER_INLINE friend counted operator/(counted a, counted b) { return a + b; }
};

/// Records an assignment.
struct watched {
  bool assigned = false;
  RAFTER_INLINE watched& operator=(const pack<counted>& /*value*/) {
    assigned = true;
    return *this;
  }
};

struct audited_point {
  using value = pack<counted>;
  audit* seen;
  watched field[max_kernel_fields];
  value sum;

  template <int Field, int DX, int DY, int DZ>
  RAFTER_INLINE value read() const {
    const int offset[3] = {DX, DY, DZ};
    for (int d = 0; d < 3; ++d) {
      seen->low[Field][d] = std::min(seen->low[Field][d], offset[d]);
      seen->high[Field][d] = std::max(seen->high[Field][d], offset[d]);
    }
    seen->read[Field] = true;
    value result{};
    result.part[0].flops = &seen->flops;
    return result;
  }
};

}  // namespace detail

template <kernel K>
audit audit_kernel() {
  audit seen;
  detail::audited_point point{&seen, {}, {}};
  K::apply(point);
  for (int f = 0; f < max_kernel_fields; ++f) seen.written[f] = point.field[f].assigned;
  seen.sums = point.sum.part[0].flops != nullptr;
  return seen;
}

}  // namespace rafter
