#include "rafter/benchmarks/profile/preload/access_pattern.hpp"

#include <bit>
#include <functional>
#include <set>
#include <unordered_map>
#include <utility>

#include "rafter/benchmarks/profile/preload/strides.hpp"

namespace rafter::tool {
namespace {

using windows::access;

/// A gap of up to so many bytes lies within a record or between two rows.
constexpr std::uintptr_t small_gap = 512;

/// One access, or several that lie together, with the bytes that each was the first to touch, to
/// read and to write.
struct stretch {
  std::uintptr_t begin, end;
  double fresh, read, written;
  std::uint32_t first_time, last_time;
  int instruction;  ///< Of the first access.

  double length() const { return static_cast<double>(end - begin); }
};

/// Those that did anything new, by address. Reading what the kernel wrote takes nothing from
/// memory.
std::vector<stretch> first_touches(const std::vector<access>& accesses) {
  struct line {
    std::uint64_t touched, written;
  };
  std::unordered_map<std::uintptr_t, line> lines;
  std::vector<stretch> found;
  for (const auto& a : accesses) {
    stretch s{a.address, a.address + a.bytes, 0, 0, 0, a.time, a.time, a.instruction};
    for (auto at = s.begin; at < s.end; at += 64 - at % 64) {
      const auto count = std::min(s.end - at, 64 - at % 64);
      const std::uint64_t bytes = ~std::uint64_t{0} >> (64 - count) << at % 64;
      auto& [touched, written] = lines[at / 64];
      s.fresh += std::popcount(bytes & ~touched);
      s.written += a.writes ? std::popcount(bytes & ~written) : 0;
      touched |= bytes;
      written |= a.writes ? bytes : 0;
    }
    s.read = a.writes ? 0 : s.fresh;
    if (s.fresh + s.written > 0) found.push_back(s);
  }
  std::ranges::sort(found, {}, &stretch::begin);
  return found;
}

std::vector<stretch> joined(const std::vector<stretch>& sorted, std::uintptr_t widest_gap) {
  std::vector<stretch> all;
  for (const auto& s : sorted) {
    if (all.empty() || s.begin > all.back().end + widest_gap) {
      all.push_back(s);
      continue;
    }
    stretch& to = all.back();
    to = {to.begin,
          std::max(to.end, s.end),
          to.fresh + s.fresh,
          to.read + s.read,
          to.written + s.written,
          std::min(to.first_time, s.first_time),
          std::max(to.last_time, s.last_time),
          s.first_time < to.first_time ? s.instruction : to.instruction};
  }
  return all;
}

/// The fields of one view lie further apart.
bool are_near(std::uintptr_t distance, std::uint64_t view_bytes) {
  return distance <= view_bytes / 32;
}

/// A stencil has a front in each of several rows, each with instructions of its own. Over a launch
/// they pass the same bytes, so neighbours count as one. Empty if the pieces are no such fronts.
std::vector<stretch> merged_fronts(const std::vector<stretch>& pieces, std::uint64_t view_bytes) {
  std::set<int> instructions;
  std::vector<stretch> fronts;
  std::uintptr_t last_begin = 0;
  for (const auto& s : pieces) {
    if (!instructions.insert(s.instruction).second) return {};
    if (!are_near(s.begin - std::exchange(last_begin, s.begin), view_bytes) || fronts.empty()) {
      fronts.push_back(s);
      continue;
    }
    const stretch other = fronts.back();
    stretch& front = fronts.back() = s.fresh > other.fresh ? s : other;
    front.read = std::max(s.read, other.read);
    front.written = std::max(s.written, other.written);
  }
  return fronts;
}

template <class Figure>
double total(const std::vector<stretch>& all, Figure figure) {
  double sum = 0;
  for (const auto& s : all) sum += std::invoke(figure, s);
  return sum;
}

/// A stencil in place writes a row some time after it has read it. Where a window or a chunk
/// begins, the writes of that time seem to find bytes that nothing read. Returns those bytes.
double writes_before_their_reads(const std::vector<stretch>& touches) {
  std::map<int, std::pair<double, double>> by_instruction;
  for (const auto& s : touches) {
    auto& [unread, all] = by_instruction[s.instruction];
    unread += s.written > 0 ? s.fresh : 0;
    all += s.written;
  }
  double sum = 0;
  for (const auto& [instruction, own] : by_instruction)
    sum += own.first < 0.9 * own.second ? own.first : 0;
  return sum;
}

struct window_shape {
  std::uint32_t middle;  ///< Of the time in which views are accessed.
  bool complete;
  int threads;
  bool is_f64;
};

/// Gaps are unused bytes, unless the loop comes back to fill them, as a swapped or tiled one does.
void find_density(view_use& use, const std::vector<stretch>& touches,
                  const std::vector<stretch>& fronts, strides::coverage covered,
                  const window_shape& shape) {
  const auto runs = joined(touches, 0);
  const double used = total(runs, &stretch::length);
  const auto count = static_cast<double>(runs.size());
  double passed = used;
  for (size_t r = 1; r < runs.size(); ++r)
    passed += std::min(static_cast<double>(runs[r].begin - runs[r - 1].end), 4096.0);
  const auto is_early = [&](const stretch& s) { return s.first_time < shape.middle; };
  const auto grew = [&](const stretch& s) { return is_early(s) && s.last_time >= shape.middle; };
  const bool comes_back = 2 * total(runs, grew) >= std::max(8.0, total(runs, is_early));
  use.density =
      fronts.empty() || shape.complete
          ? used / passed
          : std::min(1.0, total(fronts, &stretch::fresh) / total(fronts, &stretch::length));
  // Fronts in several rows may each use their own part of the records that all of them pass.
  if (!shape.complete && used / count < covered.step)
    use.density = std::max(use.density, covered.share);
  use.settled =
      shape.complete || (comes_back ? used >= 64 * count : use.density > 0.9 || !fronts.empty());
  // The other threads may fill what this one has left: the columns after its own, or the tiles
  // between its own. A stencil reads beyond its tiles.
  const bool filled = comes_back && (!shape.complete || use.density * shape.threads > 0.85);
  const double all_threads =
      shape.threads * used / static_cast<double>(runs.back().end - runs.front().begin);
  const bool takes_turns = use.pattern == access_pattern::contiguous && shape.threads > 1 &&
                           all_threads > 0.85 && all_threads < (use.bytes.written > 0 ? 1.2 : 3.2);
  if (filled || takes_turns || runs.size() < 8) use.density = 1;
  use.settled = use.settled || takes_turns;
}

struct view_analysis {
  seen_view seen;
  std::uint64_t size;
  size_t first_writes, late_touches;
};

view_analysis analyze(const std::vector<access>& accesses, const allocations::value_type& view,
                      const window_shape& shape) {
  const auto touches = first_touches(accesses);
  view_analysis found{{view.first, {}, total(touches, &stretch::fresh)}, view.second.bytes};
  found.seen.use.all_written = total(touches, &stretch::written);
  found.first_writes = std::ranges::count_if(touches, [](auto& s) { return s.written > 0; });
  view_use& use = found.seen.use;
  use.name = name_of(view.second);
  const auto covered = strides::describe(use, accesses, shape.is_f64);

  // At its start a window finds everything new, so only its second half shows the steady state.
  auto late = touches;
  if (!shape.complete) std::erase_if(late, [&](auto& s) { return s.first_time < shape.middle; });
  found.late_touches = late.size();
  found.seen.is_sweep = !late.empty();
  const double halves = shape.complete || late.empty() ? 1 : 2;
  const auto pieces = joined(late.empty() ? touches : late, small_gap);
  const auto fronts = merged_fronts(pieces, view.second.bytes);
  const auto bytes_of = [&](const std::vector<stretch>& all) {
    const double written = halves * total(all, &stretch::written);
    return byte_counts{std::max(halves * total(all, &stretch::fresh), written),
                       halves * total(all, &stretch::read), written};
  };
  use.bytes = bytes_of(fronts.empty() || shape.complete ? pieces : fronts);
  use.apart = bytes_of(pieces);
  if (use.pattern != access_pattern::indirect) {
    // As many are read at the other end and not yet written.
    auto& [touched, read, written] = use.bytes;
    touched = std::max(written, touched - 2 * halves * writes_before_their_reads(late));
    read = std::min(read, touched);
  }
  for (size_t p = 1; p < pieces.size() && !fronts.empty() && !shape.complete; ++p) {
    const std::uintptr_t distance = pieces[p].begin - pieces[p - 1].begin;
    if (are_near(distance, view.second.bytes))
      use.least_sweep =
          std::max(use.least_sweep, 2 * static_cast<double>(distance * pieces.size()));
  }
  for (const auto& a : accesses) use.accessed_bytes += a.bytes;
  find_density(use, touches, fronts, covered, shape);
  if (use.scattered) use.density = 1;
  use.settled = use.settled || use.scattered;
  return found;
}

/// Each point writes its own bytes, while it may read those of many. So the large views that are
/// written measure the progress, and those that are read only where there are none.
bool mark_progress_views(std::vector<view_analysis>& views) {
  const auto is_regular = [](const view_analysis& v) {
    return v.seen.is_sweep && v.seen.use.pattern != access_pattern::indirect;
  };
  const bool by_writes = std::ranges::any_of(views, [&](const auto& v) {
    return is_regular(v) && v.seen.use.all_written > 0 && v.size > 1024;
  });
  const auto counts = [&](const view_analysis& v) {
    return is_regular(v) && (!by_writes || v.seen.use.all_written > 0);
  };
  std::uint64_t largest = 0;
  for (const auto& v : views) largest = std::max(largest, counts(v) ? v.size : 0);
  size_t touches = 0;
  for (auto& v : views) {
    if (!counts(v) || 4 * v.size < largest) continue;
    v.seen.use.shows_progress = true;
    touches = std::max(touches, by_writes ? v.first_writes : v.late_touches);
  }
  return touches >= 48;
}

/// Only what a loop streams counts, and not the runtime's own small structures.
double streamed_bytes(const std::vector<access>& accesses) {
  std::map<int, std::pair<int, double>> by_instruction;
  for (const auto& s : first_touches(accesses)) {
    auto& [count, bytes] = by_instruction[s.instruction];
    count += s.length() >= 4 ? 1 : 0;
    bytes += s.fresh;
  }
  double sum = 0;
  for (const auto& [instruction, own] : by_instruction) sum += own.first >= 128 ? own.second : 0;
  return sum;
}

}  // namespace

window_summary summarize(const windows::trace& trace, const allocations& live, int threads) {
  std::map<std::uintptr_t, std::vector<access>> by_view;
  std::vector<access> outside;
  std::uint32_t first = ~0U;
  std::uint32_t last = 0;
  for (const auto& a : trace.accesses) {
    const auto view = holder_of(live, a.address);
    if (view == live.end()) outside.push_back(a);
    if (view == live.end() || view->second.is_scratch) continue;
    by_view[view->first].push_back(a);
    first = std::min(first, a.time);
    last = a.time;
  }
  window_summary summary{{.views = static_cast<std::int32_t>(by_view.size()),
                          .complete = trace.complete,
                          .counts = trace.counts,
                          .outside_bytes = streamed_bytes(outside)}};
  const bool is_f64 = trace.counts.vector_flops > 0 && trace.counts.f32_flops == 0;
  std::vector<view_analysis> views;
  views.reserve(by_view.size());
  for (const auto& [address, accesses] : by_view)
    views.push_back(analyze(accesses, *live.find(address),
                            {first + (last - first) / 2, trace.complete, threads, is_f64}));
  bool settled = mark_progress_views(views) || summary.window.outside_bytes > 0;
  for (const auto& v : views) {
    settled = settled && (v.seen.use.settled || v.size < 16384 || !v.seen.is_sweep);
    summary.views.push_back(v.seen);
  }
  summary.window.settled = settled || trace.complete;
  return summary;
}

}  // namespace rafter::tool
