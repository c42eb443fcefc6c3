#include "rafter/benchmarks/profile/preload/sampler.hpp"

#include <thread>
#include <utility>

#include "rafter/benchmarks/profile/preload/listener.hpp"
#include "rafter/benchmarks/profile/preload/pages.hpp"

namespace rafter::tool {
namespace {

/// What sampling may add to a run: seconds, or a share of the time so far if that is more.
struct allowance {
  double seconds, share;
  bool covers(double added, double elapsed) const {
    return added <= std::max(seconds, share * elapsed);
  }
};
constexpr allowance for_heavy_kernels{0.35, 0.08};
constexpr allowance for_light_kernels{0.2, 0.05};
constexpr allowance for_further_samples{0.1, 0.03};
constexpr allowance for_first_launches{0.06, 0.012};

constexpr double seconds_per_sample = 2e-3, seconds_per_instruction = 1.5e-7;
/// Timers of CPU time expire only at the scheduler's ticks.
constexpr double seconds_per_tick = 4e-3;

}  // namespace

sampler::sampler(record_file& file, std::span<void (*const)(std::uint64_t)> ends) : file_(file) {
  file.process().missing = windows::prepare(ends);
  has_windows_ = file.process().missing == obstacle::none;
}

void sampler::allocated(const char* label, std::uintptr_t address, std::uint64_t bytes) {
  freed(address);
  auto& [count, spare] = numbers_[label];
  const int number = spare.empty() ? ++count : spare.extract(spare.begin()).value();
  live_[address] = {label, bytes, number, std::strstr(label, "::scratch_mem") != nullptr};
  live_bytes_ += static_cast<double>(bytes);
}

void sampler::freed(std::uintptr_t address) {
  const auto gone = live_.extract(address);
  if (!gone) return;
  live_bytes_ -= static_cast<double>(gone.mapped().bytes);
  auto& [count, spare] = numbers_[gone.mapped().label];
  spare.insert(gone.mapped().number);
  if (std::ssize(spare) == count) numbers_.erase(gone.mapped().label);
  if (gone.mapped().set_apart) pages::release(address, gone.mapped());
}

/// A label earns a sample by its time, so the heaviest come first.
bool sampler::wants_pages(const label_state& label, int slot) const {
  if (file_.process().missing == obstacle::no_pages) return false;
  const launch_history& history = label.history;
  const kernel_record& k = file_.kernel(slot);
  const double cost = seconds_per_sample + seconds_per_byte_ * live_bytes_;
  const double added = file_.process().added_seconds;
  if (k.calls < 2 && (samples_all_ || for_first_launches.covers(added + cost, elapsed_)))
    return true;
  if (const double unseen = history.unseen_share(); unseen > 0.03 && history.samples < 64) {
    const double at_stake = unseen * k.seconds;
    const auto& allowed = at_stake < cost               ? for_first_launches
                          : at_stake < 0.008 * elapsed_ ? for_light_kernels
                                                        : for_heavy_kernels;
    if (samples_all_ || allowed.covers(added + cost, elapsed_)) return true;
  }
  const double gap = std::max(12 * cost, k.seconds / (history.varies() ? 24 : 3));
  return history.since_sample + history.next_seconds() > gap &&
         (samples_all_ || for_further_samples.covers(added + cost, elapsed_));
}

/// The start of a launch is the corner of its domain, which may not be like the rest.
bool sampler::wants_window(const label_state& label) const {
  const double gap = 2e-6 * label.window_length * label.windows * std::max(1, label.windows / 8);
  return has_windows_ && label.history.samples > 0 && label.since_window >= gap &&
         label.history.next_seconds() > 20e-6 &&
         (samples_all_ || (label.windows < 2 ? for_light_kernels : for_further_samples)
                              .covers(file_.process().added_seconds, elapsed_));
}

bool sampler::begin(int slot, double elapsed) {
  labels_.resize(std::max<size_t>(labels_.size(), slot + 1));
  label_state& label = labels_[slot];
  elapsed_ = elapsed;
  counts_pages_ = wants_pages(label, slot);
  if (!counts_pages_ && !wants_window(label)) return false;
  const double began = now();
  at_start_ = {};
  for (int waits = 0; counts_pages_ && has_windows_;) {
    const auto trace = windows::look_ahead(label.window_length);
    if (!trace) return true;
    if (keep_window(*trace, slot, true)) continue;
    if (!trace->complete || !at_start_.views.empty() || ++waits == 3) break;
    // The thread may have waited for others that are still leaving the launch before.
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  if (counts_pages_) {
    const double before = now();
    counts_pages_ = pages::forget_references(live_);
    if (!counts_pages_) file_.process().missing = obstacle::no_pages;
    pages_seconds_ = now() - before;
  }
  const double latest = std::max(0.0, 0.9 * label.history.next_seconds() - seconds_per_tick);
  if (has_windows_)
    windows::arm(std::uniform_real_distribution(0.0, 1.0)(random_) * latest, label.window_length);
  file_.process().added_seconds += now() - began;
  return true;
}

double sampler::end(int slot, double seconds, bool observed) {
  labels_.resize(std::max<size_t>(labels_.size(), slot + 1));
  label_state& label = labels_[slot];
  double unsampled = seconds;
  if (observed) {
    const double began = now();
    double held = 0;
    const auto trace = windows::disarm(held);
    unsampled = seconds = std::max(0.0, seconds - held);
    // Marking the pages again slows a launch, and counting them empties the caches.
    const double foreseen = label.history.next_seconds();
    if (foreseen > 0 && seconds < 2.5 * foreseen + 1e-4) unsampled = std::min(seconds, foreseen);
    if (std::exchange(counts_pages_, false)) keep_pages(slot, unsampled);
    if (trace) keep_window(*trace, slot, false);
    file_.process().added_seconds += held + now() - began;
  }
  label.history.add(unsampled);
  label.since_window += seconds;
  file_.kernel(slot).launches.add(file_.kernel(slot).calls, unsampled);
  return seconds;
}

bool sampler::keep_window(const windows::trace& trace, int slot, bool at_start) {
  label_state& label = labels_[slot];
  auto summary = summarize(trace, live_, file_.process().threads);
  window_record& window = summary.window;
  const bool ran_out = trace.counts.instructions >= label.window_length;
  const double cost = 6 * label.window_length * seconds_per_instruction;
  const double added = file_.process().added_seconds + cost;
  const bool affordable =
      samples_all_ || for_first_launches.covers(added, elapsed_) ||
      (file_.kernel(slot).seconds > 3 * cost && for_light_kernels.covers(added, elapsed_));
  const bool grows = !window.settled && ran_out && affordable && !label.has_had_longest &&
                     label.window_length < longest_window;
  if (grows) label.window_length *= 6;
  if (!window.settled && !grows && label.window_length == longest_window) {
    label.has_had_longest = true;
    label.window_length /= 6;
  }
  if (!at_start && !grows && window.views > 0) {
    ++label.windows;
    label.since_window = 0;
  }
  if (grows && at_start) return true;
  window.kernel = slot;
  window.call = file_.kernel(slot).calls;
  window.at_start = at_start;
  std::vector<view_use> uses;
  uses.reserve(summary.views.size());
  for (const auto& view : summary.views) uses.push_back(view.use);
  file_.append(windows_ending, window, uses);
  if (at_start) at_start_ = std::move(summary);
  return false;
}

void sampler::keep_pages(int slot, double seconds) {
  const double began = now();
  auto usage = pages::referenced(live_);
  seconds_per_byte_ = std::max(0.0, pages_seconds_ + now() - began - 5e-4) / (1 + live_bytes_);
  std::map<std::uintptr_t, view_pages> found;
  for (const auto& [address, use] : usage) {
    const bool is_part = use.bytes < 0.97 * static_cast<double>(live_.at(address).bytes);
    if (use.bytes > 0) found[address] = {{}, use.bytes, false, use.huge && is_part};
  }
  // The window sees what pages cannot: a small view, and the very ends of a large one.
  for (const auto& view : at_start_.views) {
    const auto live = live_.find(view.address);
    if (live == live_.end()) continue;
    const auto size = static_cast<double>(live->second.bytes);
    const double most = at_start_.window.complete
                            ? std::min(size, view.touched_bytes * file_.process().threads)
                            : size;
    if (!usage.contains(view.address)) {
      found[view.address] = {{}, view.is_sweep ? most : view.touched_bytes, true};
    } else if (usage[view.address].bytes <= 4096.0 * 4 && most < 0.5 * size) {
      found[view.address] = {{}, most, true};
    }
  }
  double bytes = 0;
  std::vector<view_pages> views;
  for (auto& [address, view] : found) {
    view.name = name_of(live_.at(address));
    view.size = static_cast<double>(live_.at(address).bytes);
    bytes += views.emplace_back(view).bytes;
  }
  file_.append(samples_ending,
               sample_record{slot, static_cast<std::int32_t>(views.size()),
                             file_.kernel(slot).calls, seconds},
               views);
  labels_[slot].history.sampled(seconds, bytes);
}

}  // namespace rafter::tool
