#pragma once

#include <algorithm>
#include <map>
#include <numeric>
#include <span>
#include <vector>

#include "rafter/benchmarks/tool/windows.hpp"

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
  for (size_t lag = 1; lag <= 32 && 4 * lag <= own.size() && best.share < 0.9; ++lag) {
    const auto distances = sorted_distances(own, lag);
    const std::int64_t median = distances[distances.size() / 2];
    const double share = static_cast<double>(std::ranges::count(distances, median)) /
                         static_cast<double>(distances.size());
    if (share > best.share + 0.05 && (median != 0 || lag == 1)) best = {lag, median, share};
  }
  return best;
}

/// From the offsets, within the step, of all that one pass through the loop touches.
inline void describe_pass(view_use& use, std::span<const access> pass, std::int64_t step) {
  std::vector<std::int64_t> offsets;
  int widest = 0;
  for (const auto& a : pass) {
    widest = std::max<int>(widest, a.bytes);
    for (int b = 0; b < a.bytes; ++b)
      offsets.push_back(static_cast<std::int64_t>(a.address + b) % step);
  }
  std::ranges::sort(offsets);
  offsets.erase(std::unique(offsets.begin(), offsets.end()), offsets.end());
  if (static_cast<double>(offsets.size()) >= 0.75 * static_cast<double>(step)) {
    use.pattern = access_pattern::contiguous;
    use.stride = std::min<std::int64_t>(widest, step);
    return;
  }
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

/// The busiest instruction that moves speaks for the view. Needs the accesses in their order.
inline void describe(view_use& use, const std::vector<access>& accesses) {
  std::map<int, std::vector<const access*>> by_instruction;
  for (const auto& a : accesses) {
    auto& own = by_instruction[2 * a.instruction + (a.writes ? 1 : 0)];
    if (own.empty() || own.back()->address != a.address) own.push_back(&a);
  }
  std::span<const access* const> own;
  for (const auto& entry : by_instruction) {
    if (entry.second.size() > own.size()) own = entry.second;
  }
  if (own.size() < 8) return;
  own = own.last(std::min<size_t>(own.size(), 512));
  const step found = step_of(own);
  if (found.share < 0.6) {
    const auto jumps = sorted_distances(own, 1);
    const auto far = std::ranges::count_if(jumps, [](auto d) { return std::abs(d) > 4096; });
    use.pattern = access_pattern::indirect;
    use.scattered = 2 * static_cast<size_t>(far) > jumps.size();
    return;
  }
  // Of several passes the fullest, since a condition may skip a part of one.
  for (size_t i = own.size() / 2, tried = 0; i + found.accesses < own.size() && tried < 3; ++i) {
    const access* end = own[i + found.accesses];
    if (static_cast<std::int64_t>(end->address - own[i]->address) != found.bytes) continue;
    if (found.bytes == 0 || use.pattern == access_pattern::contiguous) return;
    describe_pass(use, {own[i], end}, std::abs(found.bytes));
    ++tried;
  }
}

}  // namespace rafter::tool::strides
