#include "rafter/benchmarks/profile/estimate.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <set>

#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

template <class View>
std::string label_of(const View& view) {
  return printable(std::string(view.label, strnlen(view.label, sizeof(view.label))));
}

double sum_of(const page_sample& sample, double tool::view_pages::* figure) {
  double sum = 0;
  for (const auto& view : sample.of_views) sum += view.*figure;
  return sum;
}

/// The launches that each sample stands for: those nearest to it in duration and in the run.
std::vector<double> launches_per_sample(const tool::kernel_record& k,
                                        const std::vector<page_sample>& samples,
                                        int threads, kernel_totals& all) {
  using counts = tool::launch_counts;
  std::vector<double> bytes;
  bytes.reserve(samples.size());
  for (const auto& s : samples) bytes.push_back(sum_of(s, &tool::view_pages::bytes));
  all.varies = std::ranges::max(bytes) > 1.1 * std::ranges::min(bytes);
  std::vector<double> launches(samples.size());
  double total = 0;
  double in_doubt = 0;
  for (int cell = 0; cell < counts::periods * counts::classes; ++cell) {
    const int period = cell / counts::classes;
    const double count = k.launches.count[period][cell % counts::classes];
    if (count == 0) continue;
    const double seconds = counts::seconds_of(cell % counts::classes);
    const double call = (period + 0.5) * static_cast<double>(k.launches.period_calls) - 0.5;
    const auto nearest = std::ranges::min_element(samples, {}, [&](const page_sample& s) {
      return std::abs(std::log2(seconds / std::max(1e-7, s.seconds))) +
             std::abs(call - static_cast<double>(s.call)) / all.calls;
    });
    const size_t s = nearest - samples.begin();
    // Far from every sample, a launch's size follows its time, up to the whole of the views.
    const double most = sum_of(*nearest, &tool::view_pages::size) / std::max(1.0, bytes[s]);
    const double ratio = seconds / std::max(1e-7, nearest->seconds);
    const double by_time = ratio < 0.4 || ratio > 2.5 ? std::min(ratio, std::max(1.0, most)) : 1;
    // A sampled launch may just have been held up, unless no cache is fast enough to explain it.
    const bool scales = (nearest->call > 0 && all.varies) || bytes[s] / seconds > threads * 3e11;
    launches[s] += count * (scales ? by_time : 1);
    total += count * (scales ? by_time : 1) * bytes[s];
    if (by_time < 0.2 || by_time > 1 || (scales && by_time < 1))
      in_doubt += count * bytes[s] * (scales ? by_time : std::abs(by_time - 1));
  }
  all.uncertain = in_doubt > 0.15 * total;
  return launches;
}

/// What all the windows say of one view.
struct pooled_use {
  double bytes = 0, read = 0, written = 0;
  double density = 1;
  bool in_doubt = false;  ///< No window was long enough to show whether its gaps are filled.
  tool::view_use typical{};
};

struct sighting {
  const window_sample* window;
  const tool::view_use* use;
};

/// A loop that is found at two offsets within its stride, in one launch, makes several passes.
bool makes_passes(const std::vector<sighting>& seen) {
  return std::ranges::any_of(seen, [&](const sighting& a) {
    return std::ranges::any_of(seen, [&](const sighting& b) {
      return a.window->call == b.window->call && a.window != b.window &&
             a.use->pattern == tool::access_pattern::strided && b.use->pattern == a.use->pattern &&
             a.use->stride == b.use->stride && a.use->phase != b.use->phase;
    });
  });
}

pooled_use pool(const std::vector<sighting>& seen) {
  // A thread's whole work shows the gaps best, and the mere end of it worst.
  const auto trust = [](const sighting& s) {
    return s.window->complete ? (s.window->at_start ? 3 : 0) : s.use->settled ? 2 : 1;
  };
  const int best = trust(*std::ranges::max_element(seen, {}, trust));
  pooled_use pooled;
  std::map<std::pair<tool::access_pattern, int64_t>, double> votes;
  double used = 0;
  double passed = 0;
  double most_votes = 0;
  for (const auto& s : seen) {
    const tool::view_use& use = *s.use;
    pooled.bytes += use.bytes;
    pooled.read += use.read_bytes;
    pooled.written += use.written_bytes;
    used += trust(s) == best ? use.bytes : 0;
    passed += trust(s) == best ? use.bytes / use.density : 0;
    if (use.pattern == tool::access_pattern::unknown) continue;
    const double vote = votes[{use.pattern, use.stride}] += use.accessed_bytes;
    if (vote > most_votes) pooled.typical = use;
    most_votes = std::max(most_votes, vote);
  }
  if (passed > 0 && (best == 3 || !makes_passes(seen))) pooled.density = used / passed;
  pooled.in_doubt = best < 2 && pooled.density < 0.9 && pooled.typical.pattern != tool::access_pattern::unknown && std::ranges::none_of(seen, [](const sighting& s) { return s.window->counts.instructions >= tool::longest_window; });
  return pooled;
}

/// The windows' work is to the launches' as the bytes that each got through.
void add_work(kernel_totals& all, const std::vector<window_sample>& windows) {
  const auto in_mid_launch = [](const window_sample& w) { return !w.at_start && w.views > 0; };
  const bool skips_starts = std::ranges::count_if(windows, in_mid_launch) >= 4;
  const bool by_writes = std::ranges::any_of(windows, [](const window_sample& w) {
    return std::ranges::any_of(w.of_views,
                               [](const auto& v) { return v.progress > 0 && v.written_bytes > 0; });
  });
  std::set<std::string> gauges;
  std::map<std::string, double> accessed;
  std::vector<tool::operation_counts> counts;
  double progress = 0;
  for (const auto& w : windows) {
    if (w.views == 0 || (skips_starts && w.at_start)) continue;
    counts.push_back(w.counts);
    for (const auto& use : w.of_views) {
      accessed[label_of(use)] += use.accessed_bytes;
      if (use.progress == 0 || (by_writes && use.written_bytes == 0)) continue;
      gauges.insert(label_of(use));
      progress += use.progress;
    }
  }
  double whole = 0;
  for (const auto& [label, view] : all.views) {
    if (gauges.contains(label)) whole += by_writes ? view.written_bytes : view.used_bytes;
  }
  if (whole == 0) return;
  all.calls_without_flops = 0;
  const double scale = whole / progress;
  for (const auto& c : counts) {
    all.add({.work = {scale * c.instructions, scale * c.flops, scale * c.vector_flops,
                      scale * c.f32_flops, scale * c.integer_divisions, scale * c.slow_flops,
                      scale * c.calls}});
  }
  // Reading the clock before a launch takes a flop or two.
  if (all.work.flops < 1e-3 * all.work.instructions) all.work.flops = 0;
  // A few scattered accesses reference many pages.
  for (auto& [label, view] : all.views) {
    if (!view.scattered || !accessed.contains(label)) continue;
    const double share = std::min(1.0, scale * accessed[label] / view.used_bytes);
    for (auto* bytes : {&view.read_bytes, &view.written_bytes, &view.used_bytes}) *bytes *= share;
  }
}

void add_views(kernel_totals& all, const std::vector<double>& launches,
               const std::vector<page_sample>& samples,
               const std::map<std::string, pooled_use>& uses) {
  std::map<std::string, std::set<size_t>> samples_with;
  for (size_t s = 0; s < samples.size(); ++s) {
    for (const auto& pages : samples[s].of_views) samples_with[label_of(pages)].insert(s);
  }
  double total = 0;
  double doubtful = 0;
  double in_doubt = 0;
  for (size_t s = 0; s < samples.size(); ++s) {
    for (const auto& pages : samples[s].of_views) {
      const auto label = label_of(pages);
      const auto seen = uses.find(label);
      // Another thread's work, such as writing a checkpoint, references pages too.
      if (seen == uses.end() && !uses.empty() && samples_with[label].size() < samples.size())
        continue;
      const pooled_use use = seen == uses.end() ? pooled_use{1, 1} : seen->second;
      const double used = launches[s] * pages.bytes * (pages.exact ? 1 : use.density);
      view_totals& view = all.views[label];
      view.used_bytes += used;
      view.passed_bytes += used / use.density;
      view.read_bytes += used * use.read / use.bytes;
      view.written_bytes += used * use.written / use.bytes;
      view.pattern = std::array{"", "contiguous", "strided", "indirect"}.at(
          static_cast<size_t>(use.typical.pattern) % 4);
      view.stride = static_cast<double>(use.typical.stride);
      view.scattered = use.typical.scattered;
      total += used;
      in_doubt += use.in_doubt ? used / use.density : 0;
      doubtful += pages.coarse || seen == uses.end() ? used : 0;
    }
  }
  all.uncertain = all.uncertain || in_doubt > 0.1 * total;
  all.may_overstate = doubtful > 0.05 * total;
}

}  // namespace

void kernel_totals::add(const kernel_totals& other) {
  using k = kernel_totals;
  using w = work_totals;
  using v = view_totals;
  for (const auto sum :
       {&k::calls, &k::seconds, &k::read_bytes, &k::written_bytes, &k::page_bytes,
        &k::calls_without_bytes, &k::calls_without_flops, &k::calls_allocated_again})
    this->*sum += other.*sum;
  for (const auto sum : {&w::instructions, &w::flops, &w::vector_flops, &w::f32_flops,
                         &w::integer_divisions, &w::slow_flops, &w::function_calls})
    work.*sum += other.work.*sum;
  for (const auto& [label, view] : other.views) {
    const auto [known, is_new] = views.emplace(label, view);
    for (const auto sum : {&v::read_bytes, &v::written_bytes, &v::used_bytes, &v::passed_bytes})
      known->second.*sum += is_new ? 0 : view.*sum;
  }
  for (const auto flag : {&k::varies, &k::uncertain, &k::may_overstate, &k::outside_views,
                          &k::on_device, &k::transfer})
    this->*flag = this->*flag || other.*flag;
}

kernel_totals estimate_totals(const tool::kernel_record& k, const std::vector<page_sample>& samples,
                              const std::vector<window_sample>& windows, int threads) {
  const auto has = [&](tool::mark m) { return (k.marks & m) != 0; };
  kernel_totals all{static_cast<double>(k.calls), k.seconds};
  all.calls_without_flops = all.calls;
  all.calls_allocated_again = static_cast<double>(k.calls_allocated_again);
  all.on_device = has(tool::on_device);
  all.transfer = has(tool::between_spaces);

  std::map<std::string, std::vector<sighting>> sightings;
  double inside = 0;
  double outside = 0;
  for (const auto& w : windows) {
    outside += w.outside_bytes;
    for (const auto& use : w.of_views) {
      inside += use.bytes;
      if (use.bytes > 0 && use.density > 0) sightings[label_of(use)].push_back({&w, &use});
    }
  }
  all.outside_views = outside > 0.05 * inside;
  const bool is_sampled = !samples.empty() && !all.outside_views;
  if (has(tool::known_bytes) && !has(tool::overflow) && (!is_sampled || sightings.empty()) &&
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
  std::map<std::string, pooled_use> uses;
  for (const auto& [label, seen] : sightings) uses[label] = pool(seen);
  add_views(all, launches_per_sample(k, samples, threads, all), samples, uses);
  add_work(all, windows);
  for (const auto& [label, view] : all.views) {
    (uses.empty() ? all.page_bytes : all.read_bytes) += view.read_bytes;
    all.written_bytes += view.written_bytes;
  }
  if (uses.empty()) all.views.clear();
  return all;
}

}  // namespace rafter
