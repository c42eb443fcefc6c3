#pragma once

#include <cstdint>

#include "rafter/benchmarks/engine/compiler.hpp"

namespace rafter {

/// A field's first value at a point: a hash in [1, 2) that f32 holds exactly. A reference can
/// recompute it, and a value from the wrong point or field differs by 1/3 on average. Each 2^31
/// points add 1, so that even a sum shows an index that wraps.
RAFTER_INLINE float input_value(std::int64_t point, int field) {
  auto h = static_cast<std::uint32_t>(point) + 0x9e3779b9U * static_cast<std::uint32_t>(field + 1) +
           0x7f4a7c15U * static_cast<std::uint32_t>(point >> 32);
  h = (h ^ (h >> 16)) * 0x85ebca6bU;
  h = (h ^ (h >> 13)) * 0xc2b2ae35U;
  return 1.0F + static_cast<float>(static_cast<std::int32_t>(h >> 9)) * 0x1p-23F +
         static_cast<float>(point >> 31);
}

}  // namespace rafter
