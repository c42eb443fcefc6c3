#include "rafter/benchmarks/profile/observations.hpp"

#include <algorithm>

namespace rafter {
namespace {

struct sighting {
  const window_sample* window;
  const tool::view_use* use;
};

/// A loop that is found at two offsets within its stride, in one launch, makes several passes.
bool makes_passes(const std::vector<sighting>& seen) {
  const auto differ = [](const sighting& a, const sighting& b) {
    return a.window->call == b.window->call && a.use->pattern == tool::access_pattern::strided &&
           b.use->pattern == a.use->pattern && a.use->stride == b.use->stride &&
           a.use->phase != b.use->phase;
  };
  return std::ranges::adjacent_find(seen, differ) != seen.end();
}

/// The rows of a stencil are much nearer to each other than a sweep is long.
bool holds_arrays(const std::vector<sighting>& seen, const std::vector<page_sample>& samples) {
  int votes = 0;
  for (const auto& [window, use] : seen) {
    const auto sample = std::ranges::find(samples, window->call, &page_sample::call);
    if (sample == samples.end() || use->least_sweep == 0) continue;
    for (const auto& pages : sample->of_views) {
      if (key_of(pages.name) == key_of(use->name)) votes += pages.bytes < use->least_sweep ? 1 : -1;
    }
  }
  return votes > 0;
}

pooled_use pool(const std::vector<sighting>& seen, const std::vector<page_sample>& samples) {
  // A thread's whole work shows the gaps best, and the mere end of it worst. Its start may
  // lie on a boundary.
  const auto trust = [](const sighting& s) {
    if (s.window->complete) return s.window->at_start ? 4 : 0;
    if (!s.use->settled && s.window->counts.instructions < tool::longest_window) return 1;
    return s.window->at_start ? 2 : 3;
  };
  const int best = trust(*std::ranges::max_element(seen, {}, trust));
  pooled_use pooled{.bytes = {}, .holds_arrays = holds_arrays(seen, samples)};
  std::map<std::pair<tool::access_pattern, int64_t>, double> votes;
  double used = 0;
  double passed = 0;
  double most_votes = 0;
  for (const auto& s : seen) {
    const tool::view_use& use = *s.use;
    const auto& [touched, read, written] = pooled.holds_arrays ? use.apart : use.bytes;
    pooled.bytes.touched += touched;
    pooled.bytes.read += read;
    pooled.bytes.written += written;
    used += trust(s) == best ? touched : 0;
    passed += trust(s) == best ? touched / use.density : 0;
    if (use.pattern == tool::access_pattern::unknown) continue;
    const double vote = votes[{use.pattern, use.stride}] += use.accessed_bytes;
    if (vote > most_votes) pooled.typical = use;
    most_votes = std::max(most_votes, vote);
  }
  if (best == 4 || !makes_passes(seen)) pooled.density = used / passed;
  pooled.in_doubt = best < 2 && pooled.density < 0.9;
  return pooled;
}

}  // namespace

pooled_uses pool_windows(const std::vector<window_sample>& windows,
                         const std::vector<page_sample>& samples) {
  std::map<view_key, std::vector<sighting>> sightings;
  for (const auto& w : windows) {
    for (const auto& use : w.of_views) {
      if (use.bytes.touched > 0 && use.density > 0)
        sightings[key_of(use.name)].push_back({&w, &use});
    }
  }
  pooled_uses uses;
  for (const auto& [key, seen] : sightings) uses[key] = pool(seen, samples);
  return uses;
}

}  // namespace rafter
