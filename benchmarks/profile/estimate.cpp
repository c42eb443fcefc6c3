#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "rafter/benchmarks/profile/observations.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

using keyed_views = std::map<view_key, view_totals>;

const pooled_use& use_of(const pooled_uses& uses, const tool::view_name& name) {
  static const pooled_use unseen;
  const auto found = uses.find(key_of(name));
  return found == uses.end() ? unseen : found->second;
}

double used_bytes(const tool::view_pages& pages, const pooled_uses& uses) {
  return pages.bytes * (pages.exact ? 1 : use_of(uses, pages.name).density);
}

/// Another thread's work, such as writing a checkpoint, references pages too, now and then.
void drop_background(std::vector<page_sample>& samples, const pooled_uses& uses) {
  std::map<view_key, size_t> times;
  for (const auto& sample : samples) {
    for (const auto& pages : sample.of_views) ++times[key_of(pages.name)];
  }
  for (auto& sample : samples) {
    std::erase_if(sample.of_views, [&](const auto& pages) {
      const auto key = key_of(pages.name);
      return !uses.empty() && !uses.contains(key) && times[key] < samples.size();
    });
  }
}

/// The launches that each sample stands for: those nearest to it in duration and in the run.
std::vector<double> launches_per_sample(const tool::launch_counts& counts,
                                        const std::vector<page_sample>& samples,
                                        const pooled_uses& uses, int threads, kernel_totals& all) {
  std::vector<double> bytes(samples.size());
  std::vector<double> sizes(samples.size());
  for (size_t s = 0; s < samples.size(); ++s) {
    for (const auto& pages : samples[s].of_views) {
      bytes[s] += used_bytes(pages, uses);
      sizes[s] += used_bytes(pages, uses) * pages.size / std::max(1.0, pages.bytes);
    }
  }
  all.varies = std::ranges::max(bytes) > 1.1 * std::ranges::min(bytes);
  std::vector<double> launches(samples.size());
  double total = 0;
  double in_doubt = 0;
  constexpr int classes = tool::launch_counts::classes;
  for (int cell = 0; cell < tool::launch_counts::periods * classes; ++cell) {
    const int period = cell / classes;
    const double count = counts.count[period][cell % classes];
    if (count == 0) continue;
    const double seconds = tool::launch_counts::seconds_of(cell % classes);
    const double call = (period + 0.5) * static_cast<double>(counts.period_calls) - 0.5;
    const auto nearest = std::ranges::min_element(samples, {}, [&](const page_sample& s) {
      return std::abs(std::log2(seconds / std::max(1e-7, s.seconds))) +
             std::abs(call - static_cast<double>(s.call)) / all.calls;
    });
    const size_t s = nearest - samples.begin();
    // Far from every sample, a launch's size may follow its time, up to the whole of the views.
    const double most = std::max(1.0, sizes[s] / std::max(1.0, bytes[s]));
    const double ratio = seconds / std::max(1e-7, nearest->seconds);
    const double by_time = ratio < 0.4 || ratio > 2.5 ? std::min(ratio, most) : 1;
    // The sampled launch may just have been held up, unless no cache is fast enough for that.
    const bool scales = (nearest->call > 0 && all.varies) || bytes[s] / seconds > threads * 3e11;
    launches[s] += count * (scales ? by_time : 1);
    total += count * (scales ? by_time : 1) * bytes[s];
    if (by_time < 0.2 || by_time > 1 || (scales && by_time < 1))
      in_doubt += count * bytes[s] * (scales ? by_time : std::abs(by_time - 1));
  }
  all.uncertain = in_doubt > 0.15 * total;
  return launches;
}

keyed_views sum_views(const std::vector<page_sample>& samples, const std::vector<double>& launches,
                      const pooled_uses& uses, kernel_totals& all) {
  keyed_views views;
  double total = 0;
  double overstated = 0;
  double in_doubt = 0;
  for (size_t s = 0; s < samples.size(); ++s) {
    for (const auto& pages : samples[s].of_views) {
      const pooled_use& use = use_of(uses, pages.name);
      const double used = launches[s] * used_bytes(pages, uses);
      const auto* pattern = std::array{"", "contiguous", "strided", "indirect"}.at(
          static_cast<size_t>(use.typical.pattern) % 4);
      views[key_of(pages.name)].add(
          {used * use.bytes.read / use.bytes.touched, used * use.bytes.written / use.bytes.touched,
           used, used / use.density, pattern, static_cast<double>(use.typical.stride),
           use.typical.scattered});
      total += used;
      in_doubt += use.in_doubt ? used / use.density : 0;
      overstated += pages.coarse || !uses.contains(key_of(pages.name)) ? used : 0;
    }
  }
  all.uncertain = all.uncertain || in_doubt > 0.1 * total;
  all.may_overstate = overstated > 0.05 * total;
  return views;
}

/// The views whose bytes tell how much of a launch a window has got through.
struct progress_views {
  std::set<view_key> keys;
  bool by_writes = false;

  explicit progress_views(const std::vector<window_sample>& windows) {
    for (const auto& w : windows) {
      for (const auto& use : w.of_views) {
        if (!use.shows_progress || (by_writes && use.all_written == 0)) continue;
        if (use.all_written > 0 && !std::exchange(by_writes, true)) keys.clear();
        keys.insert(key_of(use.name));
      }
    }
  }

  double in(const window_sample& w, const pooled_uses& uses) const {
    double progress = 0;
    for (const auto& use : w.of_views) {
      const auto& bytes = use_of(uses, use.name).holds_arrays ? use.apart : use.bytes;
      if (keys.contains(key_of(use.name))) progress += by_writes ? use.all_written : bytes.touched;
    }
    return progress;
  }

  double in(const keyed_views& views) const {
    double progress = 0;
    for (const auto& [key, view] : views) {
      if (keys.contains(key)) progress += by_writes ? view.written_bytes : view.used_bytes;
    }
    return progress;
  }
};

/// The windows' work is to the launches' as the bytes that each got through.
void add_work(kernel_totals& all, const keyed_views& views, std::vector<window_sample> windows,
              const pooled_uses& uses, const progress_views& pace) {
  std::erase_if(windows, [](const auto& w) { return w.views == 0; });
  if (std::ranges::count(windows, false, &window_sample::at_start) >= 4)
    std::erase_if(windows, [](const auto& w) { return w.at_start; });
  double progress = 0;
  for (const auto& w : windows) progress += pace.in(w, uses);
  if (progress == 0 || pace.in(views) == 0) return;
  const double scale = pace.in(views) / progress;
  all.calls_without_flops = 0;
  for (const auto& w : windows) all.work.add(w.counts, scale);
  // Reading the clock before a launch takes a flop or two.
  if (all.work.flops < 1e-3 * all.work.instructions) all.work.flops = 0;
}

/// A gather references whole pages for a few elements. It uses no more than its rate in the windows
/// allows. Returns the bytes that those rates foretell, over those that the pages show.
std::map<view_key, double> limit_gathers(keyed_views& views,
                                         const std::vector<window_sample>& windows,
                                         const pooled_uses& uses, const progress_views& pace) {
  std::map<view_key, double> most;
  const double whole = pace.in(views);
  for (const auto& w : windows) {
    const double progress = pace.in(w, uses);
    if (progress == 0 || whole == 0) continue;
    for (const auto& use : w.of_views) {
      double& bytes = most[key_of(use.name)];
      const double in_window = use.scattered ? use.accessed_bytes : use.apart.touched;
      bytes = std::max(bytes, in_window * whole / progress);
    }
  }
  for (auto& [key, view] : views) {
    const double share = most[key] = most.contains(key) ? most[key] / view.used_bytes : 1;
    if (share > 0.8 || pace.keys.contains(key)) continue;
    for (auto* bytes : {&view.read_bytes, &view.written_bytes, &view.used_bytes}) *bytes *= share;
    if (!view.scattered) view.passed_bytes *= share;
  }
  return most;
}

/// A kernel that writes scattered runs of a view references more of it than it uses. That shows if
/// it gets through less of a view of like size, such as its list of indices, than was foretold.
bool scatters_runs(const page_sample& sample, const progress_views& pace,
                   const std::map<view_key, double>& foretold) {
  return std::ranges::any_of(sample.of_views, [&](const tool::view_pages& written) {
    return pace.keys.contains(key_of(written.name)) && written.bytes < 0.9 * written.size &&
           std::ranges::any_of(
               sample.of_views,
               [&](const tool::view_pages& list) {
                 return list.bytes < 0.6 * written.bytes && list.size >= written.size / 4 &&
                        foretold.at(key_of(list.name)) > 1.5;
               });
  });
}

bool streams_outside_views(const std::vector<window_sample>& windows) {
  double inside = 0;
  double outside = 0;
  for (const auto& w : windows) {
    outside += w.outside_bytes;
    for (const auto& use : w.of_views) inside += use.apart.touched;
  }
  return outside > 0.05 * inside;
}

}  // namespace

kernel_totals estimate_totals(const tool::kernel_record& k, std::vector<page_sample> samples,
                              const std::vector<window_sample>& windows, int threads) {
  const auto has = [&](tool::mark m) { return (k.marks & m) != 0; };
  kernel_totals all{static_cast<double>(k.calls), k.seconds};
  all.calls_without_flops = all.calls;
  all.calls_allocated_again = static_cast<double>(k.calls_allocated_again);
  all.on_device = has(tool::on_device);
  all.transfer = has(tool::between_spaces);
  all.outside_views = streams_outside_views(windows);

  const auto uses = pool_windows(windows, samples);
  const bool is_sampled = !samples.empty() && !all.outside_views;
  if (has(tool::known_bytes) && !has(tool::overflow) && (!is_sampled || uses.empty()) &&
      (!has(tool::with_gaps) || all.on_device)) {
    all.read_bytes = k.read_bytes;
    all.written_bytes = k.written_bytes;
    all.may_overstate = has(tool::with_gaps);
    return all;
  }
  if (!is_sampled) {
    all.calls_without_bytes = all.calls;
    return all;
  }
  drop_background(samples, uses);
  auto views =
      sum_views(samples, launches_per_sample(k.launches, samples, uses, threads, all), uses, all);
  const progress_views pace(windows);
  add_work(all, views, windows, uses, pace);
  const auto foretold = limit_gathers(views, windows, uses, pace);
  all.may_overstate = all.may_overstate || scatters_runs(samples.back(), pace, foretold);
  for (const auto& [key, view] : views) {
    (uses.empty() ? all.page_bytes : all.read_bytes) += view.read_bytes;
    all.written_bytes += view.written_bytes;
    const auto label = key.first.empty() ? fmt::format("(unlabelled #{})", key.second) : key.first;
    if (!uses.empty()) all.views[printable(label)].add(view);
  }
  return all;
}

}  // namespace rafter
