#pragma once

#include <algorithm>
#include <map>
#include <numeric>
#include <span>
#include <vector>

#include "rafter/benchmarks/profile/preload/windows.hpp"

// Finds the pattern and the stride of the accesses to one view.
namespace rafter::tool::strides {

using windows::access;

/// An instruction's addresses advance by `bytes` in every `accesses` of them.
struct step {
  size_t accesses = 1;
  std::int64_t bytes = 0;
  double share = 0;  ///< Of the addresses that keep to this.
};

inline std::vector<std::int64_t> sorted_distances(std::span<const access* const> own, size_t lag) {
  std::vector<std::int64_t> distances;
  for (size_t i = lag; i < own.size(); ++i)
    distances.push_back(static_cast<std::int64_t>(own[i]->address - own[i - lag]->address));
  std::ranges::sort(distances);
  return distances;
}

/// A short inner loop, as over a record's fields, makes the step span several accesses.
inline step step_of(std::span<const access* const> own) {
  step best;
  for (size_t lag = 1; lag <= 32 && 4 * lag <= own.size() && best.share < 0.97; ++lag) {
    const auto distances = sorted_distances(own, lag);
    const std::int64_t median = distances[distances.size() / 2];
    const double share = static_cast<double>(std::ranges::count(distances, median)) /
                         static_cast<double>(distances.size());
    if (share > best.share + 0.025 && (median != 0 || lag == 1)) best = {lag, median, share};
  }
  return best;
}

/// The offsets, within the step, of all that one pass through the loop touches.
inline std::vector<std::int64_t> offsets_of(std::span<const access> pass, std::int64_t step) {
  std::vector<std::int64_t> offsets;
  for (const auto& a : pass) {
    for (int b = 0; b < a.bytes; ++b)
      offsets.push_back(static_cast<std::int64_t>(a.address + b) % step);
  }
  std::ranges::sort(offsets);
  offsets.erase(std::unique(offsets.begin(), offsets.end()), offsets.end());
  return offsets;
}

inline void describe_strided(view_use& use, const std::vector<std::int64_t>& offsets,
                             std::int64_t step) {
  // An unrolled loop repeats its pattern within the step.
  const auto repeats_after = [&](std::int64_t shift) {
    return std::ranges::all_of(offsets, [&](std::int64_t offset) {
      return std::ranges::binary_search(offsets, (offset + shift) % step);
    });
  };
  int copies = 64;
  while (step % copies != 0 || !repeats_after(step / copies)) --copies;
  use.pattern = access_pattern::strided;
  use.stride = step / copies;
  use.phase = offsets.front() % use.stride;
}

/// One pass through the loop uses this share of the step that it makes.
struct coverage {
  double step = 0, share = 0;
};

/// The busiest instruction that moves speaks for the view. Needs the accesses in their order.
/// A move of a whole vector need not name its elements' type, so the arithmetic's is taken.
inline coverage describe(view_use& use, const std::vector<access>& accesses, bool is_f64) {
  std::map<int, std::vector<const access*>> by_instruction;
  for (const auto& a : accesses) {
    auto& own = by_instruction[2 * a.instruction + (a.writes ? 1 : 0)];
    if (own.empty() || own.back()->address != a.address) own.push_back(&a);
  }
  std::span<const access* const> own;
  for (const auto& entry : by_instruction) {
    if (entry.second.size() > own.size()) own = entry.second;
  }
  if (own.size() < 8) return {};
  own = own.last(std::min<size_t>(own.size(), 512));
  const step found = step_of(own);
  if (found.share < 0.6) {
    const auto jumps = sorted_distances(own, 1);
    const auto far = std::ranges::count_if(jumps, [](auto d) { return std::abs(d) > 4096; });
    use.pattern = access_pattern::indirect;
    use.scattered = 2 * static_cast<size_t>(far) > jumps.size();
    return {};
  }
  // Of several passes the fullest, since a condition may skip a part of one.
  const std::int64_t length = std::abs(found.bytes);
  std::vector<std::int64_t> offsets;
  for (size_t i = own.size() / 2, tried = 0; i + found.accesses < own.size() && tried < 4; ++i) {
    const access* end = own[i + found.accesses];
    if (length == 0 || static_cast<std::int64_t>(end->address - own[i]->address) != found.bytes)
      continue;
    if (auto more = offsets_of({own[i], end}, length); more.size() > offsets.size()) offsets = more;
    ++tried;
  }
  if (offsets.empty()) return {};
  const coverage covered{static_cast<double>(length),
                         static_cast<double>(offsets.size()) / static_cast<double>(length)};
  if (covered.share < 0.75) {
    describe_strided(use, offsets, length);
  } else {
    use.pattern = access_pattern::contiguous;
    use.stride = own[0]->bytes > 8 && is_f64 ? 8 : own[0]->element_bytes;
  }
  return covered;
}

}  // namespace rafter::tool::strides
